// The bundled de-segmenter. scripts/make_silver.py writes build/silver.
local gsd = 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu';
(import 'rnng.libsonnet') + {
  train: ['build/silver', { path: 'corpus:ud-german-pud', repeat: 2 }],
  validation: gsd,
  num_epochs: 7,
  trainer+: { optimizer+: { weight_decay: 0.15 } },
  model+: { dropout: 0.25, context_encoder+: { dropout: 0.25 }, word_encoder+: { word_dropout: 0.15 } },
  dataset_reader+: { restyle_rate: 0.6, damage_rate: 0.4, lost_stop_rate: 0.2 },
}
