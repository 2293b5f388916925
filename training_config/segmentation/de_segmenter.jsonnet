// The bundled de-segmenter. scripts/make_silver.py writes build/silver.
local gsd = 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu';
(import 'rnng.libsonnet') + {
  train: ['build/silver', { path: 'corpus:ud-german-pud', repeat: 2 }],
  validation: gsd,
  dataset_reader+: { restyle_rate: 0.6, damage_rate: 0.4 },
}
