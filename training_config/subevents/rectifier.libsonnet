// The rectifier network that learns constraints on three events. An experiment sets the hidden fields.
{
  train:: error 'set "train": the path of an event corpus',
  language:: 'en',
  use_segments:: true,

  dataset_reader: (import '../common.libsonnet').reader('event_triples', $.language) + { use_segments: $.use_segments },
  train_data_path: self.train,
  model: { type: 'rectifier', rectifier: { num_constraints: 10, use_segments: $.use_segments } },
  data_loader: { batch_size: 64, shuffle: true },
  trainer: {
    num_epochs: 300,
    optimizer: { type: 'adam', lr: 0.02 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
    enable_default_callbacks: false,
    run_confidence_checks: false,
  },
}
