// The bundled en-subevents: the settings of hieve_tuning.jsonnet, on training and development data.
(import 'joint.libsonnet') + { train: 'corpus:hieve/xml#0:80' }
