// The RNNG segmenter. An experiment sets the hidden (::) fields.
local common = import '../common.libsonnet';
{
  train:: error 'set "train": a path, or a list of paths, to books, CoNLL-U files or bracketed trees',
  validation:: null,
  language:: 'de',
  num_epochs:: 6,

  validation_dataset_reader: common.reader('segments', $.language, $.model),
  dataset_reader: self.validation_dataset_reader { piece_size: 120 },
  train_data_path: self.train,
  validation_data_path: self.validation,
  vocabulary: { type: if 'token_indexers' in $.dataset_reader then 'from_instances' else 'empty' },
  model: {
    type: 'rnng',
    word_encoder: { type: 'hashed', embedding_dim: 64, num_buckets: 32768 },
    context_encoder: { type: 'padded_bilstm', hidden_size: 80, num_layers: 2, dropout: 0.15 },
    unit_encoder: { type: 'padded_bilstm', hidden_size: 48 },
    outliner: {},
    dropout: 0.15,
  },
  data_loader: common.loader(2400),
  validation_data_loader: { batch_size: 512 },
  trainer: common.trainer('f1', self.num_epochs, 5e-3) + { type: 'cpu_bfloat16', optimizer+: { type: 'fused_adamw' } },
}
