// The bundled en-subevents: the settings of hieve_tuning.jsonnet, on training and development data.
(import 'joint.libsonnet') + {
  train: 'corpus:hieve/xml#0:80',
  // It was trained with the word lists of format version 1, which a reader without a language has.
  language: null,
}
