"""Other parsers that can stand in for ours inside split-parse-relink."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
from allennlp.common import Registrable
from allennlp.models.archival import load_archive
from more_itertools import chunked

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.nn.spanning_tree import best_tree
from my_library.parsing.analysis import Analysis
from my_library.text.conllu import Row, Sentence, read_conllu

Parse = Callable[[Sequence[Words]], list[list[Analysis]]]


class InnerParser(Registrable):
    """It is built from the user's own arguments only, never from an archive's config."""

    def __call__(self, sentences: Sequence[Words], ours: Parse) -> list[list[Analysis]]:
        """One tree for each sentence. ``ours`` runs our own model, for any tags that are needed."""
        raise NotImplementedError


@InnerParser.register("command")
class CommandParser(InnerParser):
    """A program that reads words as CoNLL-U on standard input and writes their trees, as UDPipe."""

    def __init__(self, command: str) -> None:
        self.command = command
        if not command.strip():
            raise InputError("the parser's command is empty")
        try:
            # Windows takes a command line as it is, with its own rules for quotes and backslashes.
            self.arguments = command if sys.platform == "win32" else shlex.split(command)
        except ValueError as error:
            raise InputError(f"the parser {command!r} is no command line: {error}") from None

    def __call__(self, sentences: Sequence[Words], ours: Parse) -> list[list[Analysis]]:
        blank = "".join(
            Sentence([], [Row(str(at), form) for at, form in enumerate(forms, 1)]).to_conllu()
            for forms in sentences
        )
        done = subprocess.run(self.arguments, input=blank.encode(), stdout=subprocess.PIPE)
        if done.returncode:
            raise InputError(f"the parser {self.command!r} ended with status {done.returncode}")
        with tempfile.TemporaryDirectory() as folder:
            (output := Path(folder, "parser-output.conllu")).write_bytes(done.stdout)
            parsed = [each.words for each in read_conllu(output, check_trees=True)]
        if list(map(len, parsed)) != list(map(len, sentences)) or any(
            p[0].head == "_" for p in parsed
        ):
            raise InputError(
                f"the parser {self.command!r} did not give a tree for the words it got"
            )
        return [
            [Analysis(w.lemma, w.upos, w.xpos, w.feats, int(w.head), w.deprel) for w in words]
            for words in parsed
        ]


@InnerParser.register("biaffine_parser")
class BiaffineArchive(InnerParser):
    """An archive of allennlp-models' ``biaffine_parser``. It has no tagger, so it gets our tags."""

    def __init__(self, archive_file: str) -> None:
        archive = load_archive(archive_file)
        if (kind := archive.config["model"]["type"]) != "biaffine_parser":
            raise InputError(f"{archive_file} holds a {kind} model, not a biaffine_parser")
        self.model: Any = archive.model.eval()
        self.reader: Any = archive.dataset_reader

    def __call__(self, sentences: Sequence[Words], ours: Parse) -> list[list[Analysis]]:
        tagged = ours(sentences)
        column = "xpos" if self.reader.use_language_specific_pos else "upos"
        instances = [
            self.reader.text_to_instance(list(forms), [getattr(word, column) for word in words])
            for forms, words in zip(sentences, tagged, strict=True)
        ]
        outputs = [
            out
            for batch in chunked(instances, 32)
            for out in self.model.forward_on_instances(batch)
        ]
        return [
            _one_tree(words, output["predicted_heads"], output["predicted_dependencies"])
            for words, output in zip(tagged, outputs, strict=True)
        ]


def _one_tree(words: list[Analysis], heads: list[int], deprels: list[str]) -> list[Analysis]:
    """That model's decoder can return several roots: take the tree that keeps most of its arcs."""
    tree = best_tree(numpy.eye(len(words) + 1)[heads])
    return [
        word._replace(head=head, deprel=("dep" if deprel == "root" else deprel) if head else "root")
        for word, head, deprel in zip(words, tree, deprels, strict=True)
    ]
