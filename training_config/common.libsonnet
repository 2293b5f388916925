// Pieces that the model templates share.
{
  // Frozen encoders, at fixed revisions.
  encoders: {
    local encoder(name, revision, layers) =
      { type: 'transformer', model_name: name, revision: revision, layers: layers },
    gbert_base: encoder('deepset/gbert-base', 'd50cb1df9660ff2de1af8a5362d322b3d5a1a28a', [4, 6, 7, 8, 9, 10]) + { model_type: 'bert' },
    roberta_base: encoder('FacebookAI/roberta-base', 'e2da8e2f811d1448a5b465c236feacd80ffbac7b', [6, 7, 8, 9, 10]),
  },

  // What every reader is told. An encoder out of AllenNLP's embedders may need a vocabulary.
  reader(type, language, model={})::
    local indexers(encoder) = std.foldl(
      function(all, each) all + indexers(each),
      std.get(encoder, 'encoders', []),
      std.get(encoder, 'token_indexers', {}),
    );
    local languages = import 'languages.libsonnet';
    local found = indexers(std.get(model, 'word_encoder', {}));
    {
      type: type,
      [if language != null then 'language']:
        if type == 'segments' then languages.for_segmenter(language) else languages.get(language),
      [if found != {} then 'token_indexers']: found,
    },

  // Batches of texts of like length, with about `num_words` words each.
  loader(num_words): {
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: num_words, sorting_keys: ['words'] },
  },

  // AdamW with a short warm-up and a linear decay. With validation data, the best epoch by
  // `metric` is kept; without, the last one.
  trainer(metric, num_epochs, learning_rate, weight_decay=0.01): {
    num_epochs: num_epochs,
    validation_metric: '+' + metric,
    optimizer: { type: 'adamw', lr: learning_rate, betas: [0.9, 0.98], weight_decay: weight_decay },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
    grad_norm: 5.0,
    checkpointer: { keep_most_recent_by_count: 2 },
    enable_default_callbacks: false,
    run_confidence_checks: false,
  },
}
