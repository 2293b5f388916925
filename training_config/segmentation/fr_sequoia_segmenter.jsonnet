// French, by the recipe of docs/training.md.
(import 'rnng.libsonnet') + {
  train: 'corpus:ud-french-sequoia/fr_sequoia-ud-train.conllu',
  validation: 'corpus:ud-french-sequoia/fr_sequoia-ud-dev.conllu',
  language: 'fr',
  num_epochs: 20,
}
