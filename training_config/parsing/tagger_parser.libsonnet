// The tagger and biaffine parser. An experiment sets the hidden (::) fields.
local common = import '../common.libsonnet';
{
  train:: error 'set "train": a CoNLL-U path, or a list of paths and treebank objects',
  validation:: null,
  encoder:: error 'set "encoder": a word encoder, such as one of common.encoders',
  num_epochs:: 20,
  learning_rate:: 2e-3,

  dataset_reader: { type: 'treebank' },
  train_data_path: self.train,
  validation_data_path: self.validation,
  datasets_for_vocab_creation: ['train'],
  vocabulary: { min_count: { lemma: 2, feats: 2, contractions: 2 } },
  model: {
    type: 'tagger_parser',
    word_encoder: {
      type: 'concatenated',
      encoders: [$.encoder, { type: 'hashed', embedding_dim: 48, num_buckets: 16384, word_dropout: 0.2 }],
    },
    context_encoder: { type: 'padded_bilstm', hidden_size: 200, num_layers: 2, dropout: 0.3 },
    dropout: 0.3,
    word_dropout: 0.05,
  },
  data_loader: common.loader(600),
  validation_data_loader: common.loader(2000),
  trainer: common.trainer('las', self.num_epochs, self.learning_rate),
}
