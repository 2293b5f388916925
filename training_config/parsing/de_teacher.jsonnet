// Ten layers of a German BERT, six of them with adapters. With de_teacher_frozen.jsonnet, it labels
// the text that the bundled German models learn from.
local common = import '../common.libsonnet';
local german = import 'german.libsonnet';
(import 'tagger_parser.libsonnet') + {
  gsd:: german.gsd,
  train: [{ path: $.gsd, repeat: 2 }, german.pud, german.lit, german.dialogue],
  encoder: common.encoders.gbert_base { adapted_layers: 6, int8: true },
  num_epochs: 8,
  dataset_reader+: { split_hyphens: true },
  vocabulary: { min_count: { lemma: 2 } },
  model+: { num_styles: 3, dropout: 0.25 },
  data_loader: common.loader(450),
}
