// The biaffine_parser of allennlp-models, as a weaker inner parser for split-parse-relink. It learns
// from the teacher's trees for the text of GSD train, which scripts/make_silver.py writes.
{
  dataset_reader: { type: 'universal_dependencies', use_language_specific_pos: true },
  train_data_path: 'build/silver/gsd/train.conllu',
  vocabulary: { min_count: { tokens: 2 } },
  model: {
    type: 'biaffine_parser',
    text_field_embedder: { token_embedders: { tokens: { type: 'embedding', embedding_dim: 100 } } },
    pos_tag_embedding: { embedding_dim: 50, vocab_namespace: 'pos' },
    encoder: { type: 'lstm', input_size: 150, hidden_size: 128, num_layers: 2, bidirectional: true, dropout: 0.2 },
    arc_representation_dim: 128,
    tag_representation_dim: 32,
    use_mst_decoding_for_validation: true,
    dropout: 0.2,
    input_dropout: 0.2,
  },
  data_loader: { batch_sampler: { type: 'max_tokens_sampler', max_tokens: 1000, sorting_keys: ['words'] } },
  trainer: {
    num_epochs: 6,
    optimizer: { type: 'adam', lr: 4e-3, betas: [0.9, 0.9] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
    grad_norm: 5.0,
    enable_default_callbacks: false,
    run_confidence_checks: false,
  },
}
