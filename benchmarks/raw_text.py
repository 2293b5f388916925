"""A parser's official CoNLL 2018 scores from the raw text of a treebank."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import my_library
from benchmarks.common import GSD_TEST, find
from benchmarks.segmenters import raw_text

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", default="de-parser")
    options.add_argument("--treebank", default=GSD_TEST)
    arguments = options.parse_args()
    sentences = my_library.load(arguments.model)(raw_text(arguments.treebank)[0])
    with tempfile.TemporaryDirectory() as folder:
        parsed = Path(folder, "parsed.conllu")
        parsed.write_text("".join(each.to_conllu() for each in sentences), encoding="utf-8")
        udeval = Path(sys.executable).with_name("udeval")
        subprocess.run([udeval, "-v", find(arguments.treebank), parsed], check=True)
