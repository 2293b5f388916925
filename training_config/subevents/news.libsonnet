// The data of en-subevents and its teacher. The news in training_data/subevents is model-labelled.
{
  // The rest of this folder is development data.
  typed: { path: 'training_data/subevents/train#0:87' },
  // Their triggers are an earlier model's, which missed many nouns.
  untyped: { path: 'corpus:ecbplus-subevents/labels.jsonl', ignore: ['triggers'] },
  // HiEve marks one word of each trigger, and is the only gold data.
  hieve(path): [{ path: path, repeat: 3, ignore: ['lengths'] }],
}
