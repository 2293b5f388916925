// The bundled de-parser-fast: no transformer, taught by de-parser. scripts/make_silver.py writes
// build/silver. GSD dev is kept for choosing settings.
(import 'tagger_parser.libsonnet') + {
  train: [
    'build/silver',
    { path: 'corpus:ud-german-pud/de_pud-ud-test.conllu', style: 1, ignore: ['xpos'] },
    { path: 'corpus:ud-german-lit/de_lit-ud-test.conllu', style: 2, ignore: ['feats'] },
  ],
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  encoder: { type: 'hashed', embedding_dim: 64, num_buckets: 65536, word_dropout: 0.15 },
  num_epochs: 6,
  learning_rate: 5e-3,
  dataset_reader+: { split_hyphens: true },
  vocabulary: { min_count: { lemma: 5, feats: 5, contractions: 2 } },
  model+: {
    word_encoder: $.encoder,
    context_encoder: { type: 'padded_bilstm', hidden_size: 128, num_layers: 3, dropout: 0.15 },
    arc_dim: 128,
    label_dim: 64,
    num_styles: 3,
    dropout: 0.15,
    word_dropout: 0.02,
  },
  data_loader: (import '../common.libsonnet').loader(1500),
  trainer+: { optimizer+: { weight_decay: 0.05 } },
}
