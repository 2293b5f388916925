// The IC corpus, which comes from the LDC: put its XML files into $MY_LIBRARY_DATA/ic.
(import 'joint.libsonnet') + {
  train: 'corpus:ic#train',
  validation: 'corpus:ic#dev',
  model+: { triggers+: { types: [] } },
}
