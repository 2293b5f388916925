// The joint model of subevents and EventSeg. An experiment sets the hidden (::) fields.
local common = import '../common.libsonnet';
{
  train:: error 'set "train": the path of an event corpus',
  validation:: null,
  encoder:: common.encoders.roberta_base { layers: [5, 6, 7, 8], adapted_layers: 2, int8: true },
  constraints:: 'build/constraints/model.tar.gz',
  language:: 'en',
  num_epochs:: 12,

  dataset_reader: common.reader('events', $.language, $.model),
  train_data_path: self.train,
  validation_data_path: self.validation,
  model: {
    type: 'joint_subevents',
    word_encoder: $.encoder,
    scorer: { type: 'two_pass' },
    num_scorers: 6,
    constraints: if $.constraints != null then { pretrained_file: $.constraints },
  },
  data_loader: { batch_size: 1, shuffle: true },
  trainer: common.trainer('f1', self.num_epochs, 3e-3, weight_decay=0.3) + {
    optimizer+: {
      [if std.get($.encoder, 'adapted_layers', 0) > 0 then 'parameter_groups']:
        [[['\\.adapted\\.'], { lr: 5e-4, weight_decay: 0.01 }]],
    },
  },
}
