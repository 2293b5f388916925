// The whole of GSD train, with the encoder fine-tuned. It wants a GPU.
local common = import '../common.libsonnet';
(import 'tagger_parser.libsonnet') + {
  train: 'corpus:ud-german-gsd/de_gsd-ud-train.conllu',
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  encoder: common.encoders.gbert_base { layers: [6, 8, 10, 12], trainable: true },
  dataset_reader+: { split_hyphens: true },
  trainer+: { optimizer+: { parameter_groups: [[['\\.transformer\\.'], { lr: 2e-5 }]] } },
}
