// What the two bundled segmenters share. The scripts make_silver and make_segment_silver write
// their model-labelled trees.
(import 'rnng.libsonnet') + {
  // Each reading is edited anew, so the data is read twice for half as many epochs.
  data(path, times=1):: { path: path, repeat: 2 * times },

  num_epochs: 4,
  dataset_reader+: {
    piece_size: 160,
    restyle_rate: 0.5,
    dialogue_rate: 0.15,
    unmark_rate: 0.04,
    damage_rate: 0.06,
    insertion_rate: 0.02,
    lost_stop_rate: 0.1,
    clutter_rates: {
      initial: 0.1,
      final_abbreviation: 0.06,
      inner_abbreviation: 0.12,
      doubled_marks: 0.03,
      missing_space: 0.03,
      capitals: 0.02,
      emphasis: 0.03,
      footnotes: 0.03,
      list_numbers: 0.03,
      spaced_marks: 0.02,
    },
  },
  model+: {
    tag_weight: 2,
    word_encoder+: { word_dropout: 0.12 },
    context_encoder+: { hidden_size: 96 },
  },
  trainer+: { optimizer+: { weight_decay: 0.05 }, validation_metric: ['+f1', '+clause_f1'] },
}
