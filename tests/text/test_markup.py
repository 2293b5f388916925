"""HTML, Markdown and TEI, as people and programs write them."""

import pytest

from my_library import InputError
from my_library.text.readers import read_bytes
from tests.text.books import blocks, docx, epub, paragraph, read_one, tei, texts


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Der B&auml;cker\n  kommt.<p>Wir <i>ge</i>hen.", ["Der Bäcker kommt.", "Wir gehen."]),
        ("<script>a<b</script><style>p{}</style><!-- x -->Ja.<p hidden>Nein.", ["Ja."]),
        ("Er kam.<br><br>Sie ging.<br>Es taut.", ["Er kam.", "Sie ging.", "Es taut."]),
        (
            "<p>Der alte<br>Mann ging ohne ein Wort heim.",
            ["Der alte Mann ging ohne ein Wort heim."],
        ),
        ("<p>Die Zei-<br>tung, Ein-\nund Aus&shy;gang.", ["Die Zeitung, Ein- und Ausgang."]),
        ("<ul><li>Mehl<li>Eier</ul><table><tr><td>Ja<td>Nein", ["Mehl", "Eier", "Ja", "Nein"]),
        ('<p>Die Zei<span class="pagenum">[S. 3]</span>tung.', ["Die Zeitung."]),
        ('<p><img alt="D" src="d.png">ie Tür<img alt="Ein Bild">.', ["Die Tür."]),
        ("<p>Er rief <q>Halt!</q>", ["Er rief “Halt!”"]),
        ("<pre>Er kam, als\nes schneite.\n\nJa.</pre>", ["Er kam, als es schneite.", "Ja."]),
        ('<p>Siehe <a href="#x">3</a> und <a href=/y/>dort</a>.', ["Siehe 3 und dort."]),
        ("<font>" * 3000 + "Ja.", ["Ja."]),
    ],
    ids=range(12),
)
def test_html(html, expected):
    assert texts(read_one(html, "a.html")) == expected


@pytest.mark.parametrize("encoding", ["iso-8859-2", "windows-1250", "utf-16", "utf-8"])
def test_declared_encodings(encoding):
    html = f'<html><meta charset="{encoding}"><p>Łódź, Tür.'
    xml = f'<?xml version="1.0" encoding="{encoding}"?>{tei("<p>Łódź, Tür.</p>")}'
    for text in (html, xml):
        assert texts(read_one(text.encode(encoding), "-")) == ["Łódź, Tür."]


@pytest.mark.parametrize(
    "page",
    [
        "<nav>Start</nav>{}<footer>Kontakt</footer>",
        "<div>Start</div><div><main>{}</main><div>Kontakt</div></div>",
        '<div id="menu">Start</div>{}<p><a href="a">Kon</a><a href="b">takt</a>',
    ],
)
def test_navigation_is_apart(page):
    document = read_one(page.format("<h1>Sturm</h1><p>Es regnet.</p>"), "a.html")
    assert blocks(document) == [
        ("front", "Start"),
        ("heading", "Sturm"),
        ("paragraph", "Es regnet."),
        ("back", "Kontakt"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<p>Sie kam<span class="footnote">Zu spät.</span> heim.'),
        ("a.html", '<p>Sie kam<sup><a href="#n">1</a></sup> heim.<aside id="n">Zu spät.</aside>'),
        ("a.html", '<p>Sie kam<a href="#n">[A]</a> heim.<div class="footnote"><p>Zu spät.</div>'),
        ("a.md", "Sie kam[^a] heim.\n\n[^a]: Zu spät."),
        ("a.md", "Sie kam heim.\n\n[^unused]: Zu spät."),
        ("a.md", "Sie kam heim.\n\n```\nZu spät.\n```"),
        ("a.xml", tei('<p>Sie kam<note place="foot"><p>Zu spät.</p></note> heim.</p>')),
        ("a.xml", tei('<p>Sie kam<ref target="#n">[1]</ref> heim.</p><note>Zu spät.</note>')),
    ],
)
def test_notes_follow_their_paragraph(name, text):
    assert blocks(read_one(text, name)) == [("paragraph", "Sie kam heim."), ("note", "Zu spät.")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<p class="poem">Der Wind geht kalt\n<br/>\ndurchs Land.</p>'),
        (
            "a.html",
            '<div class="stanza"><div>Der Wind geht kalt</div><div>durchs Land.</div></div>',
        ),
        ("a.xml", tei("<lg><l>Der Wind geht kalt</l> <pb/> <l>durchs Land.</l></lg>")),
        ("a.xml", tei("<l>Der Wind geht kalt</l><lb/><l>durchs Land.</l>")),
    ],
)
def test_verse(name, text):
    document = read_one(text, name)
    assert [block.kind for block in document.blocks] == ["verse"]
    assert document.text == "Der Wind geht kalt\ndurchs Land."


@pytest.mark.parametrize("tag", ["pre", "div"])
def test_gutenberg_html(tag):
    document = read_one(
        f"<title>The Project Gutenberg eBook of Eins</title><{tag}>Title: Eins<br><br>"
        f"*** START OF THE PROJECT GUTENBERG EBOOK EINS ***</{tag}><p>Es schneit.</p>"
        f"<{tag}>*** END OF THE PROJECT GUTENBERG EBOOK EINS ***<br>Terms.</{tag}>",
        "a.htm",
    )
    assert (document.title, document.text) == ("Eins", "Es schneit.")


def test_markdown():
    document = read_one(
        "---\ntitle: 1984\nauthor: [Eins, Zwei]\n---\n\nNebel\n=====\n\n"
        "Sie *kam* mit `Tee` zum [Hafen](https://example.org) ![Bild](a.png)und\nblieb.\n\n"
        "## Später {#s}\n\n> Ja.\n\n3. Mai war es.\n\n# Sturm\n\n1. Mehl\n2. Eier\n\n"
        "| A | B |\n|---|---|\n",
        "a.md",
    )
    assert (document.title, document.author) == ("1984", "Eins; Zwei")
    assert document.headings == {1: "Nebel", 2: "Sturm"}
    assert texts(document)[1:] == [
        *("Sie kam mit Tee zum Hafen und blieb.", "Später", "Ja.", "3. Mai war es."),
        *("Sturm", "Mehl", "Eier", "A", "B"),
    ]


def test_markdown_words_in_angle_brackets():
    text = "Setze <title> und <Name> <b>ein</b>.\n\nDann geh."
    assert texts(read_one(text, "a.md")) == ["Setze <title> und <Name> ein.", "Dann geh."]


def test_a_section_is_not_judged_by_its_id():
    document = read_one('<section id="menu"><h2>Menu</h2><p>Es gab Fisch.</section>', "a.html")
    assert document.body == document.blocks


def test_markdown_that_only_looks_like_front_matter():
    assert texts(read_one("---\n\nEr rief: Halt!\n\n---\n", "a.md")) == ["Er rief: Halt!"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "er kam\nsie ging"),
        ("a.html", "er kam<br>sie ging"),
        ("a.xml", tei("er kam<lb/>sie ging")),
    ],
)
def test_stated_lines_in_markup(name, text):
    assert texts(read_one(text, name)) == ["er kam sie ging"]
    assert texts(read_one(text, name, lines="sentences")) == ["er kam", "sie ging"]


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ('Die Zei\n <lb break="no"/>\n tung', "Die Zeitung"),
        ('Die Zei-<pb break="no"/>tung', "Die Zeitung"),
        ("Die<lb/>Zei¬<lb/>\n<fw>7</fw><pb/>tung", "Die Zeitung"),
        ("Die Zei<pb/>tung", "Die Zeitung"),
        ("Die Nord-<lb/>Ostsee-Fähre", "Die Nord-Ostsee-Fähre"),
        ("Die <choice> <sic>Zietung</sic> <corr>Zeitung</corr> </choice>.", "Die Zeitung."),
        ("Die <del>Post</del><app><rdg>Post</rdg><lem>Zeitung</lem></app>", "Die Zeitung"),
        ("<s><w>Die</w><w>Zeitung</w><pc>.</pc></s><s>Ja.</s>", "Die Zeitung. Ja."),
        ("<s><w>Ja</w><pc>,</pc><w>gut</w></s>", "Ja, gut"),
        ("<q>Sag <q>ja</q>!</q> rief er.", "“Sag ‘ja’!” rief er."),
        ('<said rend="pre(“) post(”)">Ja!</said> <q rend="italic">Nein</q>', "“Ja!” Nein"),
        ("<said>Ja</said>, sagte er, <said>es taue</said>.", "Ja, sagte er, es taue."),
        ("<forename>Ole</forename><surname>Berg</surname>", "Ole Berg"),
        ("»Ach, <said>komm</said>!«", "»Ach, komm!«"),
        ('Ja.<fs><f name="year">1900</f></fs>', "Ja."),
        ("<said>»Ja!«</said> und „<q>Nein</q>“", "»Ja!« und „Nein“"),
        ('Er sagte, <said direct="false">es taue</said>.', "Er sagte, es taue."),
    ],
)
def test_tei_inside_a_paragraph(inner, expected):
    assert texts(read_one(tei(f"<p>{inner}</p>"), "a.xml")) == [expected]


@pytest.mark.parametrize(("marks", "expected"), [("none", "“Ja” “Nein”"), ("all", "Ja Nein")])
def test_the_tei_header_says_if_tags_replaced_marks(marks, expected):
    note = f'<encodingDesc><editorialDecl><quotation marks="{marks}"/></editorialDecl>'
    xml = tei("<p><said>Ja</said> <q>Nein</q></p>")
    xml = xml.replace("</teiHeader>", f"{note}</encodingDesc></teiHeader>")
    assert texts(read_one(xml, "a.xml")) == [expected]


def test_blank_lines_divide_only_a_lone_tei_paragraph():
    lone = "<p>Er kam.\n  <said>Ja.\n \n Nein.</said>\n\n Sie ging.</p>"
    assert texts(read_one(tei(lone), "a.xml")) == ["Er kam. Ja.", "Nein.", "Sie ging."]
    assert len(texts(read_one(tei(2 * lone), "a.xml"))) == 2


@pytest.mark.parametrize(
    "opening", ['<div class="page menu">', "<nav>", "<main></main>", '<body style="display:none">']
)
def test_markup_never_takes_the_whole_body(opening):
    prose = "Am Morgen ging Marte zum Hafen, wo der Alte seit Tagen auf das Boot wartete. " * 2
    assert blocks(read_one(f"<html>{opening}<p>{prose}", "a.html")) == [
        ("paragraph", prose.strip())
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<html><div id=app></div><script>start()</script>"),
        ("a.epub", epub('<img src="scan.png"/>')),
        ("a.docx", docx(paragraph("<w:r><w:drawing/></w:r>"))),
    ],
    ids=range(3),
)
def test_a_file_without_text_is_refused(name, content):
    with pytest.raises(InputError, match=f"{name}: holds only pictures"):
        read_one(content, name)


def test_markdown_keeps_dates_and_indented_prose():
    entries = ["3. Mai. Es taut.", "4. Mai. Es friert.", "Dann kam er.", "1914.", "Er blieb."]
    text = "\n\n".join(entries).replace("Er blieb", "Ja.\n\n\tEr blieb")
    assert blocks(read_one(text, "a.md")) == [
        ("paragraph", each) for each in [*entries[:4], "Ja.", entries[4]]
    ]


def test_tei_divisions():
    body = (
        '<div type="part"><head>Im Norden</head><div type="chapter"><head>Nebel</head><p>Eins.</p>'
        "<div><head>Später</head><p>Zwei.</p></div></div>"
        '<div type="chapter"><p>Drei.</p></div></div>'
        '<div type="part"><head>Im Süden</head><div type="chapter"><p>Vier.</p></div></div>'
    )
    front, back = "<front><p>Für euch.</p></front>", "<back><head>Dank</head></back>"
    document = read_one(tei(body, front, back), "a.xml")
    assert (document.title, document.author) == ("Der Hafen", "Unbekannt")
    assert document.headings == {1: "Im Norden / Nebel", 2: "", 3: "Im Süden"}
    assert [block.chapter for block in document.blocks] == [0, 1, 1, 1, 1, 1, 2, 3, 3, 3]
    assert (document.blocks[0].kind, document.blocks[-1].kind) == ("front", "back")


def test_tei_drama():
    body = "<sp><speaker>Marte</speaker><p>Komm <stage>leise</stage> her.</p></sp>"
    expected = [("note", "Marte"), ("paragraph", "Komm her."), ("note", "leise")]
    assert blocks(read_one(tei(body), "a.xml")) == expected


def test_tei_corpus():
    corpus = f"<teiCorpus><teiHeader/>{tei('<p>Eins.</p>')}{tei('<p>Zwei.</p>')}</teiCorpus>"
    documents = read_bytes(corpus.encode(), "a.xml")
    assert [(d.source, d.text) for d in documents] == [("a.xml:1", "Eins."), ("a.xml:2", "Zwei.")]


def test_old_tei():
    text = (
        '<!DOCTYPE TEI.2 SYSTEM "tei.dtd"><TEI.2><text><div1><p>T&uuml;r</p></div1></text></TEI.2>'
    )
    assert read_one(text, "a.xml").text == "Tür"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'<!DOCTYPE TEI [<!ENTITY a "b">]>{tei("&a;")}', "entities are not allowed"),
        ('<!DOCTYPE html [<!ENTITY a "b">]><html>&a;</html>', "entities are not allowed"),
        (tei("<p>"), "not well-formed XML: mismatched tag: line 1"),
        (tei("<hi>" * 900 + "</hi>" * 900), "nested more than"),
        (tei('<include href="one.xml"/>'), "xinclude"),
    ],
    ids=range(5),
)
def test_bad_xml(text, message):
    with pytest.raises(InputError, match=f"a.xml: .*{message}"):
        read_one(text, "a.xml")
