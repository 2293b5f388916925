// A parser with the conventions of the paper's UD 2.2, from the GSD dev set of that release.
local common = import '../common.libsonnet';
(import 'tagger_parser.libsonnet') + {
  train: 'corpus:ud-german-gsd-2.2/de_gsd-ud-dev.conllu',
  encoder: common.encoders.gbert_base,
  dataset_reader+: { split_hyphens: true },
  model+: { relinker: { commas: 'AllCommaToMainRoot' } },
  data_loader: common.loader(300),
}
