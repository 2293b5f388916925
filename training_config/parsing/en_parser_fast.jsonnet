// The bundled en-parser-fast: the gold trees of en-parser, and the trees that it gives for other
// text, which scripts/make_silver.py writes.
local teacher = import 'en_parser.jsonnet';
(import 'fast.libsonnet') + {
  train: teacher.train + [teacher.train[0], 'build/silver-en'],
  validation: teacher.validation,
  num_epochs: 7,
  model+: { num_styles: 2, dropout: 0.15, context_encoder+: { dropout: 0.15 } },
}
