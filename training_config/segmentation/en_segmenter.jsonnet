// The bundled en-segmenter: EWT's gold trees, and two rule-labelled novels for quoted speech.
// Those have few insertions, so German stories add examples of punctuation.
(import 'rnng.libsonnet') + {
  // It was trained with the word lists of format version 1, which a reader without a language has.
  validation_dataset_reader: { type: 'segments', clause_rules: 'en' },
  train: [
    'corpus:ud-english-ewt/en_ewt-ud-train.conllu',
    'corpus:gutenberg-english',
    'corpus:gutenberg-mann/36766-0.txt',
    'corpus:refcor-kafka#0:20',
  ],
  num_epochs: 4,
  dataset_reader+: { restyle_rate: 0.7, damage_rate: 0.3, lost_stop_rate: 0.1, insertion_rate: 0.15, add_dashes: true },
  model+: { tag_weight: 0.5, word_encoder+: { word_dropout: 0.2 } },
  data_loader: (import '../common.libsonnet').loader(1600),
  trainer+: { optimizer+: { weight_decay: 0.05 } },
}
