"""A parser's official scores on a treebank, with gold words and from raw text, by the command."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import GSD_TEST, print_table, running_text
from my_library.parsing.reader import TreebankData, read_treebank

SCORES = ("LAS", "UAS", "UPOS", "XPOS", "UFeats", "Lemmas", "Words", "Sentences")


def _run(program: str, *arguments: str | Path) -> str:
    command = [Path(sys.executable).with_name(program), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def score(gold: Path, source: Path, options: list[str]) -> list[str]:
    parsed = gold.with_name("parsed.conllu")
    parsed.write_text(_run("allennlp", "parse", source, *options), encoding="utf-8")
    rows = [line.split("|") for line in _run("udeval", "-v", gold, parsed).splitlines()[2:]]
    table = {row[0].strip(): row[3].strip() for row in rows}
    return [table[name] for name in SCORES]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, epilog="Other options go to parse.")
    options.add_argument("--treebank", default=GSD_TEST)
    options.add_argument("--documents", help="a list of the treebank's files to score")
    options.add_argument("--only", choices=["gold words", "raw text"])
    arguments, others = options.parse_known_args()
    sentences = read_treebank(TreebankData(arguments.treebank, documents=arguments.documents))
    with tempfile.TemporaryDirectory() as folder:
        gold, raw = Path(folder, "gold.conllu"), Path(folder, "raw.txt")
        gold.write_text("".join(each.to_conllu() for each in sentences), encoding="utf-8")
        raw.write_text(running_text(sentences), encoding="utf-8")
        sources = {"gold words": gold, "raw text": raw}
        names = [arguments.only] if arguments.only else sources
        print_table(["", *SCORES], ([name, *score(gold, sources[name], others)] for name in names))


if __name__ == "__main__":
    main()
