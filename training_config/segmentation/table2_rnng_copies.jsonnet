// Our RNNG, with copies of the training part whose clauses are mixed up.
(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  mixed_copies: 11,
  num_epochs: 3,
  trainer+: { optimizer+: { weight_decay: 0.05 } },
  model+: { dropout: 0.1, word_encoder+: { word_dropout: 0.05 }, context_encoder+: { dropout: 0.1 } },
}
