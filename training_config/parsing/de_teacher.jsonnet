// Ten frozen layers of a German BERT, trained on gold trees alone: GSD dev, PUD and LIT. It labels
// the text that the bundled German models learn from.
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
