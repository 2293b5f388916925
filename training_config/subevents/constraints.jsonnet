// Constraints over relations and segments. A joint model learns its own, or is given this archive.
(import 'rectifier.libsonnet') + { train: 'corpus:hieve/xml#train' }
