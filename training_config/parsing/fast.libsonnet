// A parser without a transformer, which needs much teaching text and downloads nothing.
(import 'tagger_parser.libsonnet') + {
  encoder: { type: 'hashed', embedding_dim: 64, num_buckets: 65536, word_dropout: 0.15 },
  learning_rate: 5e-3,
  dataset_reader+: { split_hyphens: true },
  vocabulary: { min_count: { lemma: 8, feats: 3 } },
  model+: {
    word_encoder: $.encoder,
    context_encoder: { type: 'padded_bilstm', hidden_size: 96, num_layers: 3, dropout: 0.1 },
    arc_dim: 80,
    label_dim: 48,
    dropout: 0.1,
    word_dropout: 0.02,
    // On all of a text, the RNNG would take a third of the time.
    rules_first: true,
  },
  data_loader: (import '../common.libsonnet').loader(1500),
  trainer+: { optimizer+: { weight_decay: 0.05 } },
}
