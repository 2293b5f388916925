"""EPUB and DOCX."""

import pytest

from my_library import InputError
from tests.text.books import blocks, docx, epub, paragraph, read_one, run, texts

NCX = (
    '<ncx><navMap><navPoint><content src="text/page%200.xhtml"/></navPoint>'
    '<navPoint><content src="text/page%201.xhtml#b"/></navPoint></navMap></ncx>'
)
NAV = '<nav><a href="text/page%200.xhtml">1</a><a href="text/page%201.xhtml#b">2</a></nav>'


def test_epub_metadata_and_matter():
    book = epub(
        "<p>Mein Buch</p>",
        "<h2>Nebel</h2><p>Eins.</p>",
        "<p>Zwei.</p><h2>Sturm</h2><p>Drei.</p>",
        '<section epub:type="colophon"><h2>Satz</h2></section>',
        metadata="<dc:title>Der Hafen</dc:title><dc:creator>Unbekannt</dc:creator>",
        guide='<reference type="title-page" href="text/page%200.xhtml"/>',
    )
    document = read_one(book, "a.epub")
    assert (document.title, document.author) == ("Der Hafen", "Unbekannt")
    assert [block.chapter for block in document.blocks] == [0, 1, 1, 1, 2, 2, 2]
    assert (document.blocks[0].kind, document.blocks[-1].kind) == ("front", "back")


@pytest.mark.parametrize(
    ("item", "members"),
    [
        ('<item href="toc.ncx"/>', {"b/toc.ncx": NCX}),
        ('<item href="nav.xhtml" properties="nav"/>', {"b/nav.xhtml": NAV}),
    ],
)
def test_epub_chapters_from_its_contents(item, members):
    pages = "<p>Nebel</p><p>Eins.</p>", '<p>Zwei.</p><p><a id="b"/>Sturm</p><p>Drei.</p>'
    document = read_one(epub(*pages, manifest=item, members=members), "a.epub")
    assert document.headings == {1: "Nebel", 2: "Sturm"}


def test_encrypted_epub():
    locked = '<encryption><CipherReference URI="b/{}"/></encryption>'.format
    font = epub("Ja.", members={"META-INF/encryption.xml": locked("a.otf")})
    assert texts(read_one(font, "a.epub")) == ["Ja."]
    page = epub("Ja.", members={"META-INF/encryption.xml": locked("text/page%200.xhtml")})
    with pytest.raises(InputError, match="DRM"):
        read_one(page, "a.epub")


@pytest.mark.parametrize("data", [epub("Ja. " * 200, "Ja. " * 200), docx(paragraph("Ja. " * 500))])
def test_size_limit(data, monkeypatch):
    monkeypatch.setattr("my_library.text.readers.packed.MAX_UNPACKED", 2000)
    with pytest.raises(InputError, match="unpacks to over 2,000 bytes"):
        read_one(data, "-")


@pytest.mark.parametrize(
    "style",
    [
        '<w:name w:val="heading 1"/>',
        '<w:name w:val="Überschrift 1"/>',
        '<w:name w:val="Kapitel"/><w:basedOn w:val="Heading2"/>',
        '<w:name w:val="Kapitel"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr>',
    ],
)
def test_docx_headings(style):
    body = [
        paragraph("Es taut.", "s"),
        paragraph("Eins."),
        paragraph("Wohin?", "s"),
        paragraph("Ja."),
    ]
    data = docx(*body, styles=f'<w:style w:styleId="s">{style}</w:style>')
    assert read_one(data, "a.docx").headings == {1: "Es taut.", 2: "Wohin?"}


def test_docx_without_styles():
    data = docx(*map(paragraph, ["Kapitel 1", "Eins.", "", "Kapitel 2", "Zwei."]))
    assert read_one(data, "a.docx").headings == {1: "Kapitel 1", 2: "Kapitel 2"}


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run("Die Zei") + run("tung kam.")),
        paragraph(f"<w:ins>{run('Die Zeitung')}</w:ins><w:del>{run('Post')}</w:del>{run(' kam.')}"),
        paragraph(
            f"<w:moveFrom>{run('kam')}</w:moveFrom><w:moveTo>{run('Die Zeitung kam.')}</w:moveTo>"
        ),
        paragraph("Die Zeitung ", properties="<w:rPr><w:del/></w:rPr>") + paragraph("kam."),
        paragraph("D", properties='<w:framePr w:dropCap="drop"/>') + paragraph("ie Zeitung kam."),
        paragraph(
            f"{run('Die')}<w:r><w:br/></w:r>{run('Zeitung')}<w:r><w:tab/></w:r>{run('kam.')}"
        ),
        paragraph(f"{run('Die Zei')}<w:r><w:softHyphen/></w:r>{run('tung kam.')}"),
        paragraph(f"<w:r><w:instrText>REF a</w:instrText></w:r>{run('Die Zeitung kam.')}"),
        paragraph(f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r>{run('Die Zeitung kam.')}"),
        f"<w:tbl><w:tr><w:tc>{paragraph('Die Zeitung kam.')}</w:tc></w:tr></w:tbl>",
        f"<w:sdt><w:sdtContent>{paragraph('Die Zeitung kam.')}</w:sdtContent></w:sdt>",
    ],
    ids=range(11),
)
def test_docx_text(body):
    assert blocks(read_one(docx(body), "a.docx")) == [("paragraph", "Die Zeitung kam.")]


def test_docx_notes_and_title_page():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    data = docx(
        paragraph("Der Hafen", "Title"),
        paragraph("Unbekannt", "Author"),
        paragraph("Nebel 3", "TOC1"),
        paragraph(run("Sie kam") + mark + run(" heim.")),
        footnotes=f'<w:footnote w:id="2">{paragraph("Zu spät.")}</w:footnote>',
    )
    document = read_one(data, "a.docx")
    assert (document.title, document.author) == ("Der Hafen", "Unbekannt")
    assert blocks(document)[2:] == [
        ("front", "Nebel 3"),
        ("paragraph", "Sie kam heim."),
        ("note", "Zu spät."),
    ]
