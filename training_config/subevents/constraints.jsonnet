// Constraints over relations and segments. The joint models look for them in build/constraints.
(import 'rectifier.libsonnet') + { train: 'corpus:hieve/xml#train' }
