// English from EWT alone, on a frozen encoder. Another language needs the same: a treebank and an encoder.
(import 'tagger_parser.libsonnet') + {
  train: 'corpus:ud-english-ewt/en_ewt-ud-train.conllu',
  validation: 'corpus:ud-english-ewt/en_ewt-ud-dev.conllu',
  encoder: (import '../common.libsonnet').encoders.roberta_base,
  dataset_reader+: { split_hyphens: true },
}
