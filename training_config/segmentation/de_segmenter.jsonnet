// The bundled de-segmenter. scripts/make_silver.py writes build/silver. The two books are labelled
// by the rules, which do not lose their way in a long sentence as the teacher can.
(import 'rnng.libsonnet') + {
  train: [
    'build/silver/gsd',
    'build/silver/books',
    { path: 'corpus:ud-german-pud', repeat: 2 },
    'corpus:refcor-kafka/Kafka,-Franz_Das Schloss.txt',
    'corpus:gutenberg-mann/12108-8.txt',
  ],
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  num_epochs: 6,
  // It was trained with the word lists of format version 1, which a reader without a language has.
  validation_dataset_reader: { type: 'segments', clause_rules: 'de' },
  dataset_reader+: { restyle_rate: 0.6, damage_rate: 0.5, lost_stop_rate: 0.25, insertion_rate: 0.03 },
  model+: { tag_weight: 1, word_encoder+: { word_dropout: 0.15 } },
  trainer+: { optimizer+: { weight_decay: 0.1 }, validation_metric: ['+f1', '+clause_f1'] },
}
