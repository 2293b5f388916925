// The teacher with a quarter of GSD dev held out, for choosing settings.
local gsd = 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu';
(import 'de_teacher.jsonnet') + {
  gsd:: gsd + '#0:20+30:65+80:100',
  validation: gsd + '#20:30+65:80',
}
