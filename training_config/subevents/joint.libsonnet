// The joint model of subevents and EventSeg. An experiment sets the hidden (::) fields.
local common = import '../common.libsonnet';
{
  train:: error 'set "train": the path of an event corpus',
  validation:: null,
  encoder:: common.encoders.roberta_base + self.fast { layers: [5, 6, 7, 8] },
  // 'learn' learns them from the training data; or name the archive of a rectifier. Their loss is
  // for pairwise decoding: a decoded hierarchy breaks no constraint, and loses coreference by it.
  constraints:: null,
  language:: 'en',
  num_epochs:: 12,

  // What an encoder needs to run in 8 bits, and to show the scorer its attention.
  fast:: { int8: true, precise: true, attention: true },
  // The model around an encoder. One that has nothing to learn runs once over each document.
  joint(encoder):: {
    type: 'joint_subevents',
    word_encoder: encoder,
    freeze_encoder: encoder.type == 'transformer'
                    && std.get(encoder, 'adapted_layers', 0) == 0
                    && !std.get(encoder, 'trainable', false),
    triggers: {
      hidden_dim: 256,
      threshold: 0.5,
      max_words: 4,
      types: ['Occurrence', 'Reporting', 'I_Action', 'HalfGeneric', 'StateChange', 'Perception'],
    },
    scorer: { type: 'graph' },
    constraints: if $.constraints == 'learn' then { use_segments: true }
    else if $.constraints != null then { pretrained_file: $.constraints },
    threshold: 0.25,
    coref_threshold: 0.35,
    segment_votes: 0.3,
  },

  dataset_reader: common.reader('events', $.language, $.model),
  train_data_path: self.train,
  validation_data_path: self.validation,
  model: $.joint($.encoder),
  data_loader: { batch_size: 1, shuffle: true },
  trainer: common.trainer('f1', self.num_epochs, 3e-3, weight_decay=0.5) + {
    optimizer+: {
      type: 'fused_adamw',
      [if std.get($.encoder, 'adapted_layers', 0) > 0 then 'parameter_groups']:
        [[['\\.adapted\\.'], { lr: 1e-3, weight_decay: 0.01 }]],
    },
    grad_norm: false,
    callbacks: ['learn_constraints'],
  },
}
