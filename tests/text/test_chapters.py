"""Headings, chapters, front matter and back matter."""

import pytest

from my_library.text.documents import Document
from my_library.text.readers import read
from tests.support import DATA, needs_data
from tests.text.books import blocks, read_one, texts

TEXT = (
    "Am Morgen ging Marte zum Hafen, wo der Alte seit Tagen auf das Boot wartete. Sie brachte ihm "
    "Brot und Tee, setzte sich neben ihn auf die Mauer und sah auf das graue Wasser hinaus."
)


def book(*paragraphs):
    return Document.from_text("\n\n".join(paragraphs))


def of_kind(document, kind):
    return [text for each, text in blocks(document) if each == kind]


def gutenberg(title, text):
    return (
        f"The Project Gutenberg eBook of {title}\n\nTitle: {title}\nAuthor: Unbekannt\n\n"
        f"*** START OF THE PROJECT GUTENBERG EBOOK {title} ***\n\nProduced by a team\nof us\n\n"
        f"{text}\n\n*** END OF THE PROJECT GUTENBERG EBOOK {title} ***\n\nTerms of use.\n"
    )


@pytest.mark.parametrize(
    "headings",
    [
        ("ERSTES KAPITEL", "ZWEITES KAPITEL"),
        ("Das zwanzigste Kapitel.", "Einundzwanzigstes Capitel"),
        ("1. Kapitel: Nebel", "2. Kapitel: Sturm"),
        ("Erster Teil", "Zweiter Teil"),
        ("CHAPTER IV.", "CHAPTER V. The Storm"),
        ("Chapter Twenty", "Chapter Twenty-One", "Epilogue"),
        ("CHAPTER THE FIRST", "CHAPTER THE LAST"),
        ("I.", "II.", "III."),
        ("1", "2"),
        ("I. THE FOG", "II. THE STORM"),
        ("Der Nebel", "Der Sturm"),
        ("DER NEBEL", "DER STURM"),
    ],
)
def test_headings(headings):
    document = book(*(each for heading in headings for each in (heading, TEXT, TEXT)))
    assert document.headings == dict(enumerate(headings, start=1))
    assert of_kind(document, "paragraph") == [TEXT] * 2 * len(headings)


@pytest.mark.parametrize(
    "lines",
    [
        ["Das erste Kapitel war langweilig."],
        ["Chapter 3 Anna never read."],
        ["»Erstes Kapitel!«"],
        ["1. Mehl", "2. Eier", "3. Milch"],
        ["1914"],
        ["* * *"],
    ],
)
def test_lines_that_are_no_headings(lines):
    document = book(TEXT, *lines, TEXT, *lines, TEXT)
    assert {(block.kind, block.chapter) for block in document.blocks} == {("paragraph", 0)}


def test_page_numbers_are_no_chapters():
    document = Document.from_text("".join(f"{TEXT}\n\n{n}\n\n\f" for n in (1, 2, 3)) + TEXT)
    assert document.headings == {0: ""}


def test_speakers_among_dated_letters_are_no_chapters():
    dates = [f"Am {day}. Mai" for day in range(1, 9)]
    letters = [each for date in dates for each in (date, TEXT)]
    song = ["Olaf", "Warum weinst du, Inga?", "Inga", "Um das Boot, Olaf, weine ich."]
    document = book(*letters, *song, "Abends", TEXT)
    assert list(document.headings.values()) == [*dates, "Abends"]
    assert of_kind(document, "note") == ["Olaf", "Inga"]


def test_names_are_speakers_above_short_turns_and_chapters_above_long_ones():
    play = book("Erster Akt", *["OLAF.", TEXT, "INGA.", TEXT] * 3, "Zweiter Akt", "OLAF.", TEXT)
    assert play.headings == {1: "Erster Akt", 2: "Zweiter Akt"}
    assert len(book(*["OLAF", *[TEXT] * 9, "INGA", *[TEXT] * 9] * 3).headings) == 6


def test_a_title_is_no_chapter():
    assert book("Der Hafen", TEXT).headings == {0: "Der Hafen"}


def test_parts_and_subtitles_share_a_chapter():
    document = book(
        *("Erster Teil", "Erstes Kapitel\nNebel", TEXT, "Zweites Kapitel", TEXT),
        *("Zweiter Teil", "Erstes Kapitel", "I", TEXT, "II", TEXT),
    )
    assert list(document.headings.values()) == [
        "Erster Teil / Erstes Kapitel / Nebel",
        "Zweites Kapitel",
        "Zweiter Teil / Erstes Kapitel / I",
    ]


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\nChapter 1\nChapter 2\nChapter 3",
        "Chapter 1\n\nChapter 2\n\nChapter 3",
        "CONTENTS.\n\n Chapter 1. Who saw the boat?\n Chapter 2. Fog\n Chapter 3. Home",
        "Inhalt\n\nChapter 1 ..... 3\nChapter 2 ..... 9\nChapter 3 ..... 17",
        "Contents\n\nChapter 1\n\nWho saw the boat?\n\nChapter 2\n\nFog\n\nChapter 3\n\nHome",
    ],
)
@pytest.mark.parametrize("preface", [(), ("Preface", TEXT)])
def test_contents_and_preface_are_front_matter(contents, preface):
    body = ["Chapter 1", TEXT, "Chapter 2", TEXT, "Chapter 3", TEXT]
    document = book("The Harbour", "A novel", contents, *preface, *body)
    assert [document.text[b.start : b.end] for b in document.body] == body
    assert list(document.headings) == [1, 2, 3]
    assert not of_kind(document, "back")


@pytest.mark.parametrize("contents", ["I. The Fog\nII. The Storm", "I The Fog\nII The Sea"])
def test_stories_with_numbered_sections(contents):
    first = "\n\n\nI. THE FOG", "I.", TEXT, "II.", TEXT
    document = book("Contents", contents, *first, "\n\n\nII. THE STORM", TEXT)
    assert document.headings == {1: "I. THE FOG / I.", 2: "II. THE STORM"}


def test_a_section_called_contents_is_text():
    document = book("Inhalt", TEXT, "Wirkung", TEXT)
    assert document.headings == {1: "Inhalt", 2: "Wirkung"}


@pytest.mark.parametrize(
    "back",
    [
        ("Nachwort des Herausgebers", TEXT),
        ("THE END", "Other tales are in print."),
        ("[Transcriber's Note: Two words were corrected.", "Page 3: boot -> boat]"),
        ("Druck von Hand",),
    ],
)
def test_back_matter(back):
    document = book("Kapitel 1", *[TEXT] * 4, "Kapitel 2", TEXT, *back)
    assert [each for each in blocks(document) if each[0] != "paragraph"][2:] == [
        ("back", text) for text in back
    ]


def test_notes_after_each_story_do_not_end_the_book():
    story = "Anmerkungen", "Ein Ort am Meer."
    document = book("Kapitel 1", TEXT, *story, "Der Sturm", TEXT, *story)
    assert of_kind(document, "back") == [*story]


def test_counted_headings_are_the_chapters():
    names = "Vorab", "I", "II", "III", "Colophon"
    document = read_one("".join(f"# {name}\n\n{TEXT}\n\n" for name in names), "a.md")
    assert document.headings == dict(enumerate(names[:-1]))


def test_a_long_list_of_posts_has_no_title_pages():
    document = book(*["Heute wieder nur Regen"] * 20, *[TEXT] * 200)
    assert document.body == document.blocks


def test_one_numbered_letter_does_not_hide_the_chapters():
    document = book("I", *[TEXT] * 9, "II", TEXT, "Der zweite Brief", TEXT, "III", TEXT)
    assert {"I", "II", "III"} <= set(document.headings.values())


def test_an_article_has_no_matter():
    document = book(
        "Streit um Copyright", "Ein Bericht", "Der Verlag klagt seit 2019.", TEXT, "Ende"
    )
    assert document.body == document.blocks


def test_a_short_opening_belongs_to_the_book():
    document = Document.from_text(
        gutenberg("Eins", f"EINS\n\nRoman\n\n»Komm!«\n\nSie kam.\n\n{TEXT}")
    )
    assert of_kind(document, "front") == ["EINS", "Roman"]


def test_notes():
    document = book(TEXT, "[Footnote 1: Ein Ort.", "Er liegt am Meer.]", "[Illustration]", TEXT)
    assert [block.kind for block in document.blocks][1:] == ["note", "note", "note", "paragraph"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_gutenberg_book_of_a_file(line_end):
    text = gutenberg("Eins", "Es schneit.") + gutenberg("Zwei", "Es taut.")
    document = Document.from_text(text.replace("\n", line_end))
    assert texts(document) == ["Es schneit.", "Es taut."]
    assert [block.chapter for block in document.blocks] == [1, 2]
    assert (document.title, document.author) == ("Eins; Zwei", "Unbekannt")
    assert Document.from_text("Title: not a header").title is None


def test_texts_beside_a_gutenberg_book_are_kept():
    licence = "Get the Project Gutenberg newsletter to hear about new eBooks.\n"
    other = f"{TEXT}\n\n{TEXT}\n\n"
    document = Document.from_text(other + gutenberg("Eins", "Es taut.") + licence + other)
    assert texts(document) == [TEXT, TEXT, "Es taut.", TEXT, TEXT]


@needs_data
@pytest.mark.parametrize(
    ("name", "language", "chapters"),
    [
        ("gutenberg-english/1342-0.txt", "en", 61),
        ("gutenberg-goethe/2335-8.txt", "de", 17),
        ("gutenberg-goethe/2408-8.txt", "de", 48),
        ("gutenberg-hesse/2499-8.txt", "de", 12),
        ("gutenberg-kafka/21989-0.txt", "de", 14),
        ("gutenberg-kafka/25791-0.txt", "de", 0),
        ("gutenberg-mann/35328-0.txt", "de", 10),
        ("refcor-kafka/Kafka,-Franz_Amerika.txt", "de", 8),
        ("refcor-kafka/Kafka,-Franz_Das Schloss.txt", "de", 20),
        ("eltec-tei/DEU075.xml", "de", 20),
        ("eltec-tei/ENG18641_Stretton.xml", "en", 23),
        ("epub-alice/alice.epub", "en", 12),
    ],
)
def test_real_books(name, language, chapters):
    [document] = read(DATA / name)
    assert (document.language, document.blocks[-1].chapter) == (language, chapters)
    body = "".join(document.text[block.start : block.end] for block in document.body)
    assert "</" not in body and "Gutenberg" not in body and len(body) > 0.7 * len(document.text)
