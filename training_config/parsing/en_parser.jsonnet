// The bundled en-parser: seven layers in 8 bits, the top two with adapters.
local common = import '../common.libsonnet';
(import 'tagger_parser.libsonnet') + {
  train: [
    'corpus:ud-english-ewt/en_ewt-ud-train.conllu',
    { path: 'corpus:ud-english-gum/sources', documents: 'corpus:ud-english-gum/file-lists/files.train', style: 1 },
  ],
  validation: 'corpus:ud-english-ewt/en_ewt-ud-dev.conllu',
  encoder: common.encoders.roberta_base { layers: [3, 5, 6, 7], adapted_layers: 2, int8: true },
  num_epochs: 5,
  dataset_reader+: { split_hyphens: true },
  model+: { num_styles: 2, dropout: 0.2, context_encoder+: { hidden_size: 176, dropout: 0.2 } },
  data_loader: common.loader(800),
  trainer+: { optimizer+: { type: 'adamw' } },
}
