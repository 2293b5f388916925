"""Markdown: CommonMark with tables, footnotes and front matter."""

import re
from html import escape
from typing import Any

from my_library.text.documents import Document, join_names
from my_library.text.files import split_lines
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import Builder
from my_library.text.readers.html import add_page, parse_html

_SIGNS = re.compile(r"\A---\s+\w+: |\A#{1,6} \S.*\n\s*\n|^#{2,6} \S|^```|\]\(https?://", re.M)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w -]*:.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M)
# What pandoc adds: attributes after a heading, and the fences of a division.
_PANDOC = re.compile(
    r"^(#.*?)\{(?:[#.][^{}\n]*|-)\}[ \t]*$|^:::+(?: ?[\w-]+| ?\{.*\})?[ :]*$", re.M
)
# A paragraph that begins with a number, as "3. Mai" does, is parsed as a list of one item.
_LONE_ITEM = re.compile(r'<ol(?: start="(\d+)")?>\n<li>((?:(?!</?li>).)*+)</li>\n</ol>', re.S)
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
        html = parser.render(_PANDOC.sub(r"\1", text))
        html = _LONE_ITEM.sub(lambda item: f"<div>{item[1] or 1}. {_unwrap(item[2])}</div>", html)
        closed = set(re.findall(r"</([\w-]+)", html)) | _NEED_NO_END
        html = _TAG.sub(lambda tag: tag[0] if tag[1] in closed else escape(tag[0]), html)
        builder = Builder(file)
        add_page(page := parse_html(html, file.name), builder)
        titles = page.css("h1")
        title = _name(fields.get("title")) or (titles[0].text() if len(titles) == 1 else None)
        language = _name(fields.get("lang") or fields.get("language"))
        return [builder.document(title, _name(fields.get("author")), language)]


def _unwrap(html: str) -> str:
    return html.strip().removeprefix("<p>")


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
