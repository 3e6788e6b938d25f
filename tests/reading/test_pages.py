"""A range of pages."""

import pptx
import pytest
import spacy
from reportlab.pdfgen.canvas import Canvas
from support import pipeline

import spacy_qgen
from spacy_qgen import QGenError
from spacy_qgen.extensions import stored
from spacy_qgen.reading.document import Document, page_at
from spacy_qgen.reading.pages import Pages
from spacy_qgen.reading.sources import read_documents

NLP = spacy.blank("en")
BOOK = [
    "Ann built a *dam* there. The *lake* behind it was",
    "filled by rain. Bo dug a *canal* in 1931. It was used by",
    "barges and ferries. Cy made a *lock* for it.",
    "Di sold the *mill* to us.",
    "",
]
ANN, LAKE = ("Ann built a dam there.", 1), ("The lake behind it was filled by rain.", 1)
BO, BARGES = ("Bo dug a canal in 1931.", 2), ("It was used by barges and ferries.", 2)
CY, DI = ("Cy made a lock for it.", 3), ("Di sold the mill to us.", 4)


@pytest.fixture
def book(tmp_path):
    canvas = Canvas(name := str(tmp_path / "book.pdf"))
    for line in BOOK:
        text = canvas.beginText(72, 400)
        for place, part in enumerate(line.split("*")):
            text.setFont("Times-Bold" if place % 2 else "Times-Roman", 11)
            text.textOut(part)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return name


@pytest.mark.parametrize(
    ("pages", "sentences", "terms"),
    [
        ("1", [ANN], "dam"),
        ("2", [BO], "canal"),
        (" 2 – 3 ", [BO, BARGES, CY], "canal lock"),
        ("3, 1", [ANN, CY], "dam lock"),
        ("1,2,1-2", [ANN, LAKE, BO], "dam lake canal"),
        ("3-", [CY, DI], "lock mill"),
        ("4-99", [DI], "mill"),
    ],
)
def test_whole_sentences_keep_their_pages_and_terms(book, pages, sentences, terms):
    ((doc, _),) = spacy_qgen.read(book, NLP, pages=pages)
    assert doc.text.split() == " ".join(text for text, _ in sentences).split()
    assert [(text, page_at(stored(doc, "pages"), doc.text.index(text))) for text, _ in sentences] == sentences
    assert [doc.text[start:end] for start, end in stored(doc, "bold")] == terms.split()


def test_every_page_is_the_whole_document(book):
    assert list(read_documents([book], None, pages="1-")) == list(read_documents([book], None))


def test_a_question_has_its_true_page(book):
    nlp = pipeline(n=1)
    ((doc, _),) = nlp.pipe(spacy_qgen.read(book, nlp, pages="2"), as_tuples=True)
    assert [each.meta for each in doc._.questions] == [{"page": 2}]


@pytest.mark.parametrize(
    ("parts", "pages", "expected"),
    [
        ([("It is. So ", 1), ("it goes. On.\n\n", 2), ("A note.", 1)], "1", "It is.\n\nA note."),
        ([("It is. So ", 1), ("it goes. On.\n\n", 2), ("A note.", 1)], "2", "On."),
        ([("Lists:\n\n- An item that ", 1), ("runs on\n\n- The next", 2)], "1", "Lists:"),
        ([("Lists:\n\n- An item that ", 1), ("runs on\n\n- The next", 2)], "2", "- The next"),
        ([("It is. " + "So and " * 200, 1), ("so on.", 2)], "1", "It is."),
        ([("It is. ", 1), ("“So,” he said.", 2)], "2", "“So,” he said."),
        ([("It is. So ", 1), ("on and ", 2), ("on. Fine.", 3)], "1,3", "It is.\n\nFine."),
    ],
)
def test_the_edge_of_a_range(parts, pages, expected):
    text = "".join(part for part, _ in parts)
    starts = [(text.index(part), page) for part, page in parts]
    assert Pages(pages).of(Document("d", text, pages=starts, page_count=3)).text == expected


def test_slides_count_with_the_hidden_ones(tmp_path):
    deck = pptx.Presentation()
    for title in ("Dams", "Weirs", "Locks", "Mills"):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    deck.slides[0].element.set("show", "0")
    deck.save(name := str(tmp_path / "a.pptx"))
    (document,) = read_documents([name], None, pages="1,3")
    assert (document.text, document.pages, document.page_count) == ("# Locks", [(0, 3)], 4)


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        *((each, "is no range of pages") for each in ("", "iv", "-3", "1-2-3", "1,,2", "1 2", "1\n2", "1.5")),
        ("0-2", "no page 0"),
        ("1,4-2", "4-2 run backward"),
        ("6-9", r"book.pdf: there is no page 6. It has 5 page\(s\)"),
        ("1,7-", "there is no page 7"),
        ("5", r"no whole sentence can be read on page\(s\) 5"),
    ],
)
def test_a_wrong_range(book, pages, message):
    with pytest.raises(QGenError, match=message) as raised:
        read_documents([book], None, pages=pages)
    assert "\n" not in str(raised.value)


def test_a_file_without_pages_stops_the_run(book, tmp_path):
    (notes := tmp_path / "notes.md").write_text("The dam leaks.")
    with pytest.raises(QGenError, match=r"notes\.md has no pages.*only PDF and PowerPoint"):
        read_documents([book, str(notes)], None, pages="1")
