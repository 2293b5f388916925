(import 'rnng.libsonnet') + (import 'table2.libsonnet') + {
  model: { type: 'shift_reduce' },
  trainer+: { optimizer: { type: 'adagrad', lr: 0.3 }, grad_norm: false },
}
