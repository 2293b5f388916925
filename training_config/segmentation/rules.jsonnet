// The rule system as an archive: the bundled "rules". Nothing is learned, and no data is read.
{
  language:: 'de',

  dataset_reader: { type: 'segments', clause_rules: $.language },
  train_data_path: [],
  vocabulary: { type: 'empty' },
  model: { type: 'rule_segmenter', clause_rules: $.language },
  data_loader: (import '../common.libsonnet').loader(4000),
  trainer: { type: 'no_op' },
}
