// The EventSeg baseline of Table 4, with adapters in place of full fine-tuning.
local common = import '../common.libsonnet';
(import 'hieve_tuning.jsonnet') + {
  model: {
    type: 'cross_segment',
    word_encoder: common.encoders.roberta_base { layers: [7], adapted_layers: 1, int8: true },
    context_size: 24,
  },
  trainer: common.trainer('segment_f1', 4, 1e-3),
}
