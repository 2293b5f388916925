// The paper's encoder, pair scorer, optimiser and decoding, on whole documents. It wants a GPU.
(import 'hieve_tuning.jsonnet') + {
  encoder: { type: 'transformer', model_name: 'FacebookAI/roberta-large', layers: [24], trainable: true },
  num_epochs: 40,
  model+: { scorer: { type: 'paper' }, num_scorers: 1, decoding: 'pairwise' },
  trainer+: {
    optimizer: { type: 'adam', lr: 1e-4, amsgrad: true, parameter_groups: [[['\\.transformer\\.'], { lr: 1e-6 }]] },
  },
}
