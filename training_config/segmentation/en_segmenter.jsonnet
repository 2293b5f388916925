// The bundled en-segmenter: the gold trees of EWT and GUM, and parsed news, novels and our own texts.
(import 'bundled.libsonnet') + {
  local silver(name, times=1) = $.data('build/silver-en/for-segmenters/%s.conllu' % name, times),
  language: 'en',
  train: [
    $.data('corpus:ud-english-ewt/en_ewt-ud-train.conllu', 1.5),
    $.data('corpus:ud-english-gum/sources', 1.5) + { documents: 'corpus:ud-english-gum/file-lists/files.train' },
    $.data('build/silver-en/news.conllu'),
    silver('sentence_ends', 3),
    silver('fiction', 3),
  ] + [silver(name) for name in ['11-0', '1342-0', 'ENG18641_Stretton', 'ENG18951_Ward']],
  validation: 'corpus:ud-english-ewt/en_ewt-ud-dev.conllu',
  // Its only speech without marks is made by edits, so it must be surer.
  model+: { outliner+: { speech_threshold: 0.85 } },
}
