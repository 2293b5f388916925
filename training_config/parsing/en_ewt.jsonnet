// English. Another language needs the same: its treebank and an encoder.
(import 'tagger_parser.libsonnet') + {
  train: 'corpus:ud-english-ewt/en_ewt-ud-train.conllu',
  validation: 'corpus:ud-english-ewt/en_ewt-ud-dev.conllu',
  encoder: (import '../common.libsonnet').encoders.roberta_base,
  dataset_reader+: { split_hyphens: true },
  model+: { segmenter: 'en-segmenter' },
}
