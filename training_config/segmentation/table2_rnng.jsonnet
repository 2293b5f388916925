(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  mixed_copies: 7,
  num_epochs: 3,
  trainer+: { optimizer+: { weight_decay: 0.05 } },
  model+: { dropout: 0.1, context_encoder+: { dropout: 0.1 } },
}
