"""Markdown: CommonMark with tables, footnotes and front matter."""

import re
from html import escape
from typing import TYPE_CHECKING, Any

from my_library.text.documents import Document, join_names
from my_library.text.files import split_lines
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import Builder
from my_library.text.readers.html import add_page, parse_html

if TYPE_CHECKING:
    from markdown_it.token import Token

_SIGNS = re.compile(r"\A---\s+\w+: |\A#{1,6} \S.*\n\s*\n|^#{2,6} \S|^```|\]\(https?://", re.M)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w -]*:.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M)
# What pandoc adds: attributes after a heading, and the fences of a division.
_PANDOC = re.compile(
    r"^(#.*?)\{(?:[#.][^{}\n]*|-)\}[ \t]*$|^:::+(?: ?[\w-]+| ?\{.*\})?[ :]*$", re.M
)
# A tag that is never closed is a word in angle brackets. As HTML, <title> would hide all the rest.
_TAG = re.compile(r"<([A-Za-z][\w-]*)[^<>=/]*>")
_NEED_NO_END = {"br", "hr", "wbr", "p", "li", "td", "tr"}


@Reader.register("markdown")
class MarkdownReader(Reader):
    suffixes = (".md", ".markdown")

    def recognizes(self, file: File) -> bool:
        """Plain text is valid Markdown too, so only a file without an ending is looked into."""
        may_be_other = file.suffix or file.head[:1] in "<{[%" or "\t_\t" in file.head
        return not may_be_other and _SIGNS.search(file.head[:4000]) is not None

    def read(self, file: File) -> list[Document]:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.footnote import footnote_plugin

        fields, text = _split_front_matter("\n".join(split_lines(file.text)))
        options = {"breaks": file.lines in ("paragraphs", "sentences"), "maxNesting": 100}
        parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
        # Notes stay where they are defined, so that one that nothing refers to is kept.
        parser.use(footnote_plugin, move_to_end=False, inline=False)
        parser.add_render_rule("footnote_reference_open", lambda *_: "<aside>")
        parser.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
        parser.disable("code")  # Writers indent prose and verse, and put code between fences.
        references: dict[str, Any] = {}
        tokens = parser.parse(_PANDOC.sub(r"\1", text), references)
        _keep_numbers(tokens)
        html = parser.renderer.render(tokens, parser.options, references)
        closed = set(re.findall(r"</([\w-]+)", html)) | _NEED_NO_END
        html = _TAG.sub(lambda tag: tag[0] if tag[1] in closed else escape(tag[0]), html)
        builder = Builder(file)
        add_page(page := parse_html(html, file.name), builder)
        titles = page.css("h1")
        title = _name(fields.get("title")) or (titles[0].text() if len(titles) == 1 else None)
        language = _name(fields.get("lang") or fields.get("language"))
        return [builder.document(title, _name(fields.get("author")), language)]


def _keep_numbers(tokens: list["Token"]) -> None:
    """Paragraphs that begin with numbers, as "3. Mai" does, are parsed as a list.

    Only a tight list that counts from 1 is surely one.
    """
    from markdown_it.token import Token

    lists: list[list[int]] = []
    for at, token in enumerate(tokens):
        if token.type in ("ordered_list_open", "bullet_list_open"):
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(at)
        elif token.type in ("ordered_list_close", "bullet_list_close"):
            items = lists.pop()
            numbers = [int(tokens[item].info) for item in items]
            counts = len(items) > 1 and numbers in ([*range(1, len(items) + 1)], [1] * len(items))
            if counts and any(tokens[item + 1].hidden for item in items):
                continue
            for item in items:
                number = tokens[item].info + tokens[item].markup + " "
                if tokens[item + 1].nesting == 1 and (words := tokens[item + 2].children):
                    words.insert(0, Token("text", "", 0, content=number))
                else:
                    tokens[item].type, tokens[item].content = "text", number


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields at the top, and the rest. What is not YAML stays text."""
    import yaml

    if found := _FRONT_MATTER.match(text):
        try:
            fields = yaml.load(found[1], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            return fields, text[found.end() :]
    return {}, text


def _name(value: Any) -> str | None:
    """A field as one string. It may be a list, and an author may be a mapping with a name."""
    values = value if isinstance(value, list) else [value]
    names = (each.get("name") if isinstance(each, dict) else each for each in values)
    return join_names(name for name in names if isinstance(name, str))
