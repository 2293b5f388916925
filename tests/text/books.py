"""Build small books in packed formats, and show what was read."""

import zipfile
from io import BytesIO

from my_library.text.readers import read_bytes

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def blocks(document):
    """The kind and the text of each block, on one line."""
    return [(b.kind, " ".join(document.text[b.start : b.end].split())) for b in document.blocks]


def texts(document):
    return [text for _, text in blocks(document)]


def read_one(content, name, **options):
    data = content.encode() if isinstance(content, str) else content
    [document] = read_bytes(data, name, **options)
    return document


def pack(members):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=None, properties=""):
    properties = f'<w:pStyle w:val="{style}"/>{properties}' if style else properties
    content = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx(*paragraphs, **parts):
    body = f"<w:document {WORD}><w:body>{''.join(paragraphs)}</w:body></w:document>"
    others = {f"word/{k}.xml": f"<w:{k} {WORD}>{value}</w:{k}>" for k, value in parts.items()}
    return pack({"word/document.xml": body, **others})


def epub(*pages, metadata="", manifest="", guide="", members=None):
    """The pages are stored in reverse, and their names hold a space."""
    numbers = range(len(pages))
    items = "".join(f'<item id="p{n}" href="text/page%20{n}.xhtml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    return pack(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": '<package xmlns="http://www.idpf.org/2007/opf" '
            f'xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>{metadata}</metadata>'
            f"<manifest>{items}{manifest}</manifest><spine>{spine}</spine>"
            f"<guide>{guide}</guide></package>",
            **{
                f"b/text/page {n}.xhtml": '<?xml version="1.0"?><html><head><title/></head>'
                f"<body>{pages[n]}</body></html>"
                for n in reversed(numbers)
            },
            **(members or {}),
        }
    )


def tei(body, front="", back=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        "<title>Der Hafen</title><author>Unbekannt</author></titleStmt></fileDesc></teiHeader>"
        f"<text>{front}<body>{body}</body>{back}</text></TEI>"
    )
