// MAVEN-ERE: put train.jsonl and valid.jsonl into $MY_LIBRARY_DATA/maven-ere.
(import 'joint.libsonnet') + {
  train: 'corpus:maven-ere/train.jsonl',
  validation: 'corpus:maven-ere/valid.jsonl',
  num_epochs: 4,
  // List the corpus's own types here to learn them.
  model+: { triggers+: { types: [] } },
  data_loader+: { batch_size: 4 },
}
