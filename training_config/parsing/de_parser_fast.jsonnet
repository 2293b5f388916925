// The bundled de-parser-fast, taught by de_teacher.jsonnet through the trees that
// scripts/make_silver.py writes. GSD dev is kept for choosing settings.
local german = import 'german.libsonnet';
(import 'fast.libsonnet') + {
  language: 'de',
  train: ['build/silver', german.pud, german.lit, { path: german.dialogue, repeat: 3 }],
  validation: german.gsd,
  num_epochs: 15,
  model+: { num_styles: 3 },
}
