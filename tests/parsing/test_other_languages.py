"""The recipe for a language of one's own, from a folder that is no clone."""

import shutil

from tests.support import allennlp, json_lines

TREEBANK = """1	L'	le	DET	_	_	2	det	_	SpaceAfter=No
2	eau	eau	NOUN	_	_	3	nsubj	_	_
3	monte	monter	VERB	_	_	0	root	_	SpaceAfter=No
4	.	.	PUNCT	_	_	3	punct	_	_

"""
SEGMENTER = """(import 'my_library/training_config/segmentation/rnng.libsonnet') + {
  train: 'trees.conllu', language: 'fr', num_epochs: 30,
  model+: { word_encoder+: { num_buckets: 64 } },
  trainer+: { learning_rate_scheduler+: { warmup_steps: 1 } },
}"""
PARSER = """(import 'my_library/training_config/parsing/tagger_parser.libsonnet') + {
  train: 'trees.conllu', language: 'fr', num_epochs: 15,
  encoder: { type: 'hashed', embedding_dim: 8, num_buckets: 64 },
  model+: { context_encoder+: { hidden_size: 16 }, segmenter: 'segmenter/model.tar.gz' },
  trainer+: { learning_rate_scheduler+: { warmup_steps: 1 }, optimizer+: { lr: 0.01 } },
}"""


def test_a_treebank_without_multiword_tokens_gives_a_parser_with_its_own_segmenter(tmp_path):
    # One sentence has no final mark, so the rules would not find its end.
    unmarked = TREEBANK.replace("4\t.\t.\tPUNCT\t_\t_\t3\tpunct", "4\t;\t;\tPUNCT\t_\t_\t3\tpunct")
    (tmp_path / "trees.conllu").write_text((unmarked + TREEBANK) * 6)
    for name, config in (("segmenter", SEGMENTER), ("parser", PARSER)):
        (tmp_path / f"{name}.jsonnet").write_text(config)
        allennlp("train", f"{name}.jsonnet", "-s", name, cwd=tmp_path)
    shutil.rmtree(tmp_path / "segmenter")
    arguments = ["parse", "-", "--model", "parser/model.tar.gz", "--format", "jsonl"]
    sentences = json_lines(
        allennlp(*arguments, input="L'eau monte; L'eau monte.", cwd=tmp_path).stdout
    )
    assert [[(w["form"], w["head"]) for w in each["words"]] for each in sentences] == [
        [("L'", 2), ("eau", 3), ("monte", 0), (mark, 3)] for mark in ";."
    ]
