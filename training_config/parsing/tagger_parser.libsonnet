// The tagger and biaffine parser. An experiment sets the hidden (::) fields.
local common = import '../common.libsonnet';
{
  train:: error 'set "train": a CoNLL-U path, or a list of paths and treebank objects',
  validation:: null,
  encoder:: error 'set "encoder": a word encoder, such as one of common.encoders',
  // A code such as 'fr'. The name of a UD treebank's file has it.
  language:: (import '../languages.libsonnet').of_treebank(self.train),
  num_epochs:: 20,
  learning_rate:: 2e-3,

  local code = if std.isObject($.language) then $.language.code else $.language,
  dataset_reader: common.reader('treebank', $.language, $.model),
  train_data_path: self.train,
  validation_data_path: self.validation,
  datasets_for_vocab_creation: ['train'],
  vocabulary: { min_count: { lemma: 2, feats: 2 } },
  model: {
    type: 'tagger_parser',
    word_encoder: {
      type: 'concatenated',
      encoders: [$.encoder, { type: 'hashed', embedding_dim: 48, num_buckets: 16384, word_dropout: 0.2 }],
    },
    context_encoder: { type: 'padded_bilstm', hidden_size: 200, num_layers: 2, dropout: 0.3 },
    dropout: 0.3,
    word_dropout: 0.05,
    decoding: { one_subject: true, lexicon: if code == 'de' || code == 'en' then code },
    segmenter: if code == 'en' then 'en-segmenter' else if code == 'de' || code == null then 'de-segmenter',
  },
  data_loader: common.loader(600),
  validation_data_loader: common.loader(2000),
  trainer: common.trainer('las', self.num_epochs, self.learning_rate) + {
    type: 'cpu_bfloat16',
    optimizer+: {
      type: 'fused_adamw',
      [if std.get($.encoder, 'adapted_layers', 0) > 0 then 'parameter_groups']:
        [[['\\.adapted\\.'], { lr: 1e-3 }]],
    },
  },
}
