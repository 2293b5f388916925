// The rule system as an archive: the bundled "rules". Nothing is learned, and no data is read.
local common = import '../common.libsonnet';
{
  language:: 'de',

  dataset_reader: common.reader('segments', $.language),
  train_data_path: [],
  vocabulary: { type: 'empty' },
  model: { type: 'rule_segmenter' },
  data_loader: common.loader(4000),
  trainer: { type: 'no_op' },
}
