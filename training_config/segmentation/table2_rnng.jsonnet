(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  num_epochs: 10,
  trainer+: { optimizer+: { weight_decay: 0.3 } },
  model+: { dropout: 0.3, context_encoder+: { dropout: 0.3 }, word_encoder+: { word_dropout: 0.15 } },
}
