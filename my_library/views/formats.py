"""Results in each output format, as pieces of text that can be streamed."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from my_library.configs import load_language
from my_library.parsing.analysis import ParsedSentence
from my_library.segmentation.brackets import to_brackets
from my_library.segmentation.nodes import Node, SentenceTree
from my_library.segmentation.spans import flat_sentences
from my_library.subevents.hierarchy import Cluster, EventHierarchy
from my_library.text.documents import Document
from my_library.views.tables import NODE_HEADER, to_node_rows
from my_library.views.tei import to_tei_element, to_tei_file

_BREAK = re.compile(r"\xad|-[ \t]*[\r\n\f]")


def to_json_line(record: Any) -> str:
    return json.dumps(record.to_json(), ensure_ascii=False, check_circular=False) + "\n"


def to_bracket_line(tree: SentenceTree) -> str:
    return to_brackets(tree) + "\n"


def to_flat_sentences(tree: SentenceTree) -> str:
    cuts = {start for start, _ in flat_sentences(tree)[1:]}
    pieces = (
        "\n" + leaf.form if leaf.start in cuts else gap + leaf.form for gap, leaf in spaced(tree)
    )
    return "".join(pieces) + "\n"


def whole_words(text: str) -> str:
    r"""A stretch of an event document, with the words that a line or page end broke made whole.

    >>> whole_words("The ex-\nplosion hit pre-\nand post-war homes.")
    'The explosion hit pre-\nand post-war homes.'
    """
    if not _BREAK.search(text):
        return text
    pieces, position = [], 0
    for token in load_language("en").tokenize(text):
        pieces += [text[position : token.start], token.form]
        position = token.end
    return "".join([*pieces, text[position:]])


def to_text(document: Document) -> str:
    """The text that offsets point into, with a line end if it lacks one."""
    return document.text + "\n" * (document.text[-1:] not in "\r\n")


def spaced(tree: Node) -> Iterator[tuple[str, Node]]:
    """Each leaf with the space before it, if there is one."""
    position = tree.start
    for leaf in tree.leaves():
        yield " " * (leaf.start > position), leaf
        position = leaf.end


def cluster_label(result: EventHierarchy) -> Callable[[Cluster], str]:
    """Name a cluster by its different triggers."""
    triggers = {event.id: " ".join(whole_words(event.text).split()) for event in result.events}
    return lambda cluster: " = ".join(dict.fromkeys(triggers[each] for each in cluster.events))


def to_dot(result: EventHierarchy) -> str:
    """A Graphviz graph with a node for each cluster and an arrow to each direct subevent."""
    label = cluster_label(result)
    lines = [f"digraph {_quote(result.source or 'events')} {{", "  node [shape=box];"]
    queue = list(result.hierarchy)
    for cluster in queue:
        name = _quote(cluster.events[0])
        lines.append(f"  {name} [label={_quote(label(cluster))}];")
        lines += [f"  {name} -> {_quote(child.events[0])};" for child in cluster.children]
        queue += cluster.children
    return "\n".join([*lines, "}\n"])


def _quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def to_outline(result: EventHierarchy) -> str:
    """The hierarchy as an indented list, after the document's name."""
    label = cluster_label(result)
    lines = [result.source] if result.source else []
    stack = [(0, cluster) for cluster in reversed(result.hierarchy)]
    while stack:
        level, cluster = stack.pop()
        lines.append(f"{'  ' * level}- {label(cluster)} ({', '.join(cluster.events)})")
        stack += [(level + 1, child) for child in reversed(cluster.children)]
    return "".join(line + "\n" for line in lines)


# For each task, the formats that write one record at a time. The first is the default.
WRITERS: dict[str, dict[str, Callable[[Any], str]]] = {
    "segment": {
        "jsonl": to_json_line,
        "brackets": to_bracket_line,
        "sentences": to_flat_sentences,
        "csv": to_node_rows,
        "tei": to_tei_element,
    },
    "parse": {"conllu": ParsedSentence.to_conllu, "jsonl": to_json_line},
    "subevents": {"jsonl": to_json_line, "dot": to_dot, "outline": to_outline},
}
# The formats of ``segment`` whose record is a whole ``Book``, not a sentence.
BOOK_FORMATS = ("csv", "tei", "html")


def to_file(name: str, pieces: Iterable[str]) -> Iterable[str]:
    """What a format's writer gave, with what such a file has once, such as a header."""
    if name == "tei":
        return to_tei_file(pieces)
    return chain([NODE_HEADER], pieces) if name == "csv" else pieces
