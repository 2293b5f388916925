// The bundled de-parser: a frozen German BERT, trained on GSD dev, PUD and LIT.
local common = import '../common.libsonnet';
(import 'tagger_parser.libsonnet') + {
  gsd:: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  train: [
    { path: $.gsd, repeat: 2 },
    { path: 'corpus:ud-german-pud/de_pud-ud-test.conllu', style: 1, ignore: ['xpos'] },
    { path: 'corpus:ud-german-lit/de_lit-ud-test.conllu', style: 2, ignore: ['feats'] },
  ],
  encoder: common.encoders.gbert_base,
  dataset_reader+: { split_hyphens: true },
  model+: { num_styles: 3 },
}
