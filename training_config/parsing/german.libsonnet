// The gold trees of the German parsers. A fifth of LIT stays out of them all, for choosing settings.
local lit(part) = { path: 'corpus:ud-german-lit/de_lit-ud-test.conllu#' + part, style: 2, ignore: ['feats'] };
{
  gsd: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  pud: { path: 'corpus:ud-german-pud/de_pud-ud-test.conllu', style: 1, ignore: ['xpos'] },
  lit: lit('0:20+30:70+80:100'),
  held_out: lit('20:30+70:80'),
  dialogue: 'training_data/de_dialogue.conllu',
}
