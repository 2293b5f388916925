// French, by the recipe of docs/training.md.
(import 'tagger_parser.libsonnet') + {
  train: 'corpus:ud-french-sequoia/fr_sequoia-ud-train.conllu',
  validation: 'corpus:ud-french-sequoia/fr_sequoia-ud-dev.conllu',
  language: 'fr',
  encoder: { type: 'transformer', model_name: 'FacebookAI/xlm-roberta-base', layers: [6, 7, 8, 9] },
}
