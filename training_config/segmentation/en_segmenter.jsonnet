// The bundled en-segmenter: EWT's gold trees, and two rule-labelled novels for quoted speech.
// Those have few insertions, so two German novels add examples of punctuation.
(import 'rnng.libsonnet') + {
  language: 'en',
  train: [
    'corpus:ud-english-ewt/en_ewt-ud-train.conllu',
    'corpus:gutenberg-english',
    'corpus:refcor-kafka#0:50',
  ],
  num_epochs: 5,
  trainer+: { optimizer+: { weight_decay: 0.15 } },
  dataset_reader+: { restyle_rate: 0.7, damage_rate: 0.3, lost_stop_rate: 0.1 },
  model+: { dropout: 0.3, context_encoder+: { dropout: 0.3 }, word_encoder+: { word_dropout: 0.2 } },
}
