// The bundled de-parser-fast: no transformer, taught by de_teacher.jsonnet through the trees that
// scripts/make_silver.py writes. GSD dev is kept for choosing settings.
(import 'tagger_parser.libsonnet') + {
  train: [
    'build/silver',
    { path: 'corpus:ud-german-pud/de_pud-ud-test.conllu', style: 1, ignore: ['xpos'] },
    { path: 'corpus:ud-german-lit/de_lit-ud-test.conllu', style: 2, ignore: ['feats'] },
  ],
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  encoder: { type: 'hashed', embedding_dim: 64, num_buckets: 65536, word_dropout: 0.15 },
  num_epochs: 5,
  learning_rate: 5e-3,
  dataset_reader+: { split_hyphens: true },
  vocabulary: { min_count: { lemma: 5, feats: 5, contractions: 2 } },
  model+: {
    word_encoder: $.encoder,
    context_encoder: { type: 'padded_bilstm', hidden_size: 96, num_layers: 3, dropout: 0.1 },
    arc_dim: 80,
    label_dim: 48,
    num_styles: 3,
    dropout: 0.1,
    word_dropout: 0.02,
    // de-segmenter would take a third of the time.
    segmenter: 'rules',
  },
  data_loader: (import '../common.libsonnet').loader(1500),
  trainer+: { optimizer+: { weight_decay: 0.05 } },
}
