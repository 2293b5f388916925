// The bundled de-parser: seven layers in 8 bits, the top four with adapters. Besides the gold trees,
// it learns from its teachers', which scripts/make_silver.py writes.
local common = import '../common.libsonnet';
local german = import 'german.libsonnet';
(import 'de_teacher.jsonnet') + {
  train+: [
    german.gsd,
    german.dialogue,
    'build/silver/gsd/train.conllu',
    'build/silver/for-parsers/news.conllu',
    'build/silver/for-parsers/excerpts.conllu#0:30',
  ],
  validation: [german.held_out],
  encoder+: { layers: [4, 6, 7], adapted_layers: 4, adapter_rank: 24 },
  num_epochs: 3,
  vocabulary: { min_count: { lemma: 4, feats: 2 } },
  model+: { dropout: 0.15, context_encoder+: { hidden_size: 176, dropout: 0.15 } },
  data_loader: common.loader(700),
}
