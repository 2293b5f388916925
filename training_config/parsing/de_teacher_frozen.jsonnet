// The second teacher: the same encoder without adapters. The two make different mistakes.
(import 'de_teacher.jsonnet') + {
  encoder+: { adapted_layers: 0 },
  num_epochs: 20,
  model+: { dropout: 0.3 },
  data_loader: (import '../common.libsonnet').loader(600),
}
