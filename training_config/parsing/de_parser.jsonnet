// The bundled de-parser: seven layers in 8 bits, the top one with adapters. Besides the gold trees,
// it learns from its teacher's trees for the text of GSD train, which scripts/make_silver.py writes.
(import 'de_teacher.jsonnet') + {
  train+: [$.gsd, 'build/silver/gsd/train.conllu'],
  encoder+: { layers: [4, 6, 7], adapted_layers: 1, int8: true },
  num_epochs: 4,
  vocabulary: { min_count: { lemma: 3, feats: 3, contractions: 2 } },
  model+: { dropout: 0.2, context_encoder+: { hidden_size: 176, dropout: 0.2 } },
  trainer+: { optimizer+: { parameter_groups: [[['\\.adapted\\.'], { lr: 1e-3 }]] } },
}
