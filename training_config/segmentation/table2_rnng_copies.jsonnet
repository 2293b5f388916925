// Our RNNG, with copies of the training part whose clauses are mixed up.
(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  mixed_copies: 7,
  num_epochs: 2,
  trainer+: { optimizer+: { weight_decay: 0.05 } },
  model+: { dropout: 0.1, context_encoder+: { dropout: 0.1 } },
}
