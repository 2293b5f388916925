// The bundled de-segmenter: parsed text of many kinds, with the gold speech of Redewiedergabe.
(import 'bundled.libsonnet') + {
  local silver(name, times=1) = $.data('build/silver/for-segmenters/%s.conllu' % name, times),
  train: [
    $.data('corpus:ud-german-pud', 2),
    $.data('build/silver/gsd/reported-speech.conllu'),
    $.data('training_data/de_fiction.xml', 4),
    silver('sentence_ends', 3),
    silver('conditionals', 2),
  ] + [silver(name) for name in ['gsd', 'speech-train', 'speech-extra', 'news', 'headlines', 'wiki']],
  validation: 'corpus:ud-german-gsd/de_gsd-ud-dev.conllu',
  dataset_reader+: {
    dialogue_rate: 0.3,
    unmark_rate: 0.12,
    damage_rate: 0.08,
    clutter_rates+: { initial: 0.2, ordinal: 0.06, lost_commas: 0.08, sister_clause: 0.5, vocative: 0.15 },
  },
  model+: { outliner+: { speech_weight: 0.6, speech_threshold: 0.3, lone_mark_bonus: 8, abbreviation_penalty: 3 } },
}
