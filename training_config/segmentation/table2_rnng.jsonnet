// With no outliner, so that it has the same data, units and freedom as the other two parsers.
(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  num_epochs: 8,
  model+: { outliner: null },
  data_loader: (import '../common.libsonnet').loader(1600),
}
