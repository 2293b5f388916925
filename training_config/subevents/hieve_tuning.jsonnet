// Trained on HiEve's 60 training documents and scored on its development set, for choosing settings.
(import 'joint.libsonnet') + {
  train: 'corpus:hieve/xml#train',
  validation: 'corpus:hieve/xml#dev',
}
