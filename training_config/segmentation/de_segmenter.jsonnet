// The bundled de-segmenter. scripts/make_silver.py writes build/silver. Das Schloss is labelled by
// the rules, and has many initials.
(import 'rnng.libsonnet') + {
  train: ['build/silver', 'corpus:ud-german-pud', 'corpus:refcor-kafka/Kafka,-Franz_Das Schloss.txt'],
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  num_epochs: 5,
  dataset_reader+: { restyle_rate: 0.6, damage_rate: 0.4, lost_stop_rate: 0.2 },
  model+: { tag_weight: 0.5, word_encoder+: { word_dropout: 0.15 } },
  trainer+: { optimizer+: { weight_decay: 0.05 }, validation_metric: ['+f1', '+clause_f1'] },
}
