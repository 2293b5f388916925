(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  model: { type: 'pcfg' },
  // One pass counts the rules, and the optimizer changes nothing.
  trainer: {
    num_epochs: 1,
    validation_metric: '+f1',
    optimizer: { type: 'sgd', lr: 0 },
    enable_default_callbacks: false,
    run_confidence_checks: false,
  },
}
