import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_qgen import QGenError
from spacy_qgen.reading.document import page_at
from spacy_qgen.reading.pdf import read_pdf

BOOK = [
    """B16 The dam
    Mara Quill built the dam at Port Alder, whose reser-
    voir holds the water of three valleys. It has twenty-
    five gates, and it is well known for its old, salt-
    crusted wall.
    >The spillway was designed by a company from the
    S8 1 The figures are those of the harbour office.""",
    """S9 Figure 2: The spillway in winter.
    north, and it was finished in the spring of 1931.
    B11 Its ferry
    • The ferry carried forty cars, and it crossed the
    >lake twice a day.
    • It sank.""",
]
BOOK_TEXT = """# The dam

Mara Quill built the dam at Port Alder, whose reservoir holds the water of three valleys. It has twenty-five \
gates, and it is well known for its old, salt-crusted wall.

The spillway was designed by a company from the north, and it was finished in the spring of 1931.

1 The figures are those of the harbour office.

# Its ferry

- The ferry carried forty cars, and it crossed the lake twice a day.

- It sank."""


def pdf_of(pages, furnish=lambda canvas, number: None, **options):
    """A line that starts with B or S and a size is bold or small, and one that starts with > is indented."""
    canvas = Canvas(data := io.BytesIO(), (400, 600), **options)
    for number, page in enumerate(pages, 1):
        furnish(canvas, number)
        y = 500
        for line in map(str.strip, page.splitlines()):
            style, _, rest = line.partition(" ")
            is_styled = style[1:].isdigit()
            font = "Times-Bold" if is_styled and style[0] == "B" else "Times-Roman"
            canvas.setFont(font, int(style[1:]) if is_styled else 11)
            y -= 14 + 8 * is_styled
            canvas.drawString(50 + 12 * line.startswith(">"), y, rest if is_styled else line.lstrip(">"))
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def running_heads(canvas, number):
    canvas.setFont("Times-Roman", 11)
    canvas.drawString(50, 570, f"Dams of the North, Chapter 4 | {number + 86}")
    canvas.drawString(50, 42, "Printed by the Alder Press.")
    canvas.drawString(190, 30, f"Page {number} of 2")


def changing_heads(canvas, number):
    canvas.setFont("Times-Italic", 9)
    canvas.drawString(50, 570, ["Mara Quill and Ivo Brandt", "Section 2: Ferries"][number - 1])
    canvas.drawString(190, 30, "iv"[:number])


def watermark(canvas, number):
    canvas.saveState()
    canvas.rotate(45)
    canvas.drawString(300, 50, "DRAFT COPY")
    canvas.restoreState()


def picture(canvas, number):
    if number == 1:
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 400, 600)


@pytest.mark.parametrize("furnish", [lambda canvas, number: None, running_heads, changing_heads, watermark])
def test_a_pdf_gives_its_text_without_furniture_or_hyphenation(furnish):
    document = read_pdf(pdf_of(BOOK, furnish), "a.pdf")
    assert document.text == BOOK_TEXT
    words = ("The dam", "company", "north", "1931", "harbour", "ferry")
    assert [page_at(document.pages, BOOK_TEXT.index(word)) for word in words] == [1, 1, 2, 2, 1, 2]


def test_a_single_page_loses_its_head_too():
    text = read_pdf(pdf_of(BOOK[:1], running_heads), "a.pdf").text
    assert text.startswith("# The dam") and text.endswith("harbour office.")


def test_double_spaced_lines_at_a_page_s_edges_are_text():
    lines = [f"The keeper of light {chr(97 + n)} trimmed the wick, and then went back to" for n in range(19)]

    def write(canvas, number):
        for place, line in enumerate(lines):
            canvas.drawString(30, 545 - 28 * place, line)

    assert read_pdf(pdf_of([""], write), "a.pdf").text == " ".join(lines)


def test_a_page_that_is_stored_on_its_side():
    def turn(canvas, number):
        canvas.setPageRotation(90)
        canvas.translate(600, 0)
        canvas.rotate(90)
        running_heads(canvas, number)

    assert read_pdf(pdf_of(BOOK, turn), "a.pdf").text == BOOK_TEXT


def test_a_power_stays_raised_and_a_footnote_s_mark_goes():
    def write(canvas, number):
        text = canvas.beginText(50, 400)
        for place, part in enumerate(
            ["The lake holds 10", "6", " m", "3", " of water.", "12", " It is cold."]
        ):
            text.setFont("Times-Roman", 7 if place % 2 else 11)
            text.setRise(4 * (place % 2))
            text.textOut(part)
        canvas.drawText(text)

    assert read_pdf(pdf_of([""], write), "a.pdf").text == "The lake holds 10⁶ m³ of water. It is cold."


def test_scanned_pages_among_others_are_announced(caplog):
    assert page_at(read_pdf(pdf_of(["", *BOOK], picture), "a.pdf").pages, 0) == 2
    assert "a.pdf: 1 page(s) are scanned" in caplog.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: pdf_of(BOOK, encrypt="secret"), "is encrypted"),
        (lambda: pdf_of([""], picture), "scanned"),
        (lambda: pdf_of(["Scanned with an app."], picture), "scanned"),
        (lambda: b"%PDF-1.4", "damaged"),
        (lambda: b"", "not a PDF"),
    ],
)
def test_unreadable_files_name_the_cause(data, cause):
    with pytest.raises(QGenError, match=f"^name: .*{cause}"):
        read_pdf(data(), "name")


def drawn(*parts):
    """Each part is its place, size and text."""

    def write(canvas, number):
        for x, y, size, text in parts:
            canvas.setFont("Times-Roman", size)
            canvas.drawString(x, y, text)

    return write


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [("Figure 3.1 shows the old shed.", True), ("Table 2-2 lists the ferries.", True),
     ("Fig. 4b shows the old shed.", True), ("Figure 3.1 The old shed.", False),
     ("Table 2-2: Ferries.", False)],
)  # fmt: skip
def test_a_paragraph_that_starts_like_a_caption(line, is_kept):
    document = read_pdf(pdf_of([""], drawn((50, 400, 11, "The dam is old."), (50, 360, 11, line))), "a.pdf")
    assert (line in document.text, document.left_out["captions"]) == (is_kept, not is_kept)


@pytest.mark.parametrize(
    "tops",
    [["Apollo 11 was launched in 1969.", "Apollo 13 was launched in 1970."],
     ["The first law on copyright was passed in 1710.", "The claim on page 3 of the patent was refused."]],
)  # fmt: skip
def test_a_sentence_at_the_top_of_a_page_is_no_running_head(tops):
    def write(canvas, number):
        drawn((50, 540, 11, tops[number - 1]))(canvas, number)

    text = read_pdf(
        pdf_of(["The dam at Port Alder is old.", "Its ferry sank in a storm."], write), "a.pdf"
    ).text
    assert all(top in text for top in tops)


@pytest.mark.parametrize(("above", "read"), [("1", "1/2"), ("x", "[formula]")])
def test_a_stacked_fraction(above, read):
    parts = (
        (50, 400, 11, "It holds about"),
        (116, 404.5, 7, above),
        (116, 396, 7, "2"),
        (123, 400, 11, "of it."),
    )
    assert read_pdf(pdf_of([""], drawn(*parts)), "a.pdf").text == f"It holds about {read} of it."


def test_an_index_and_the_symbol_font():
    def write(canvas, number):
        drawn((50, 400, 11, "Ten is 1010"), (102, 397, 7, "2"), (109, 400, 11, "and it is 2"))(canvas, number)
        canvas.setFont("Symbol", 11)
        canvas.drawString(158, 400, "μ")

    assert read_pdf(pdf_of([""], write), "a.pdf").text == "Ten is 1010₂ and it is 2 µ"


def test_text_that_no_one_sees_is_left_out():
    def write(canvas, number):
        canvas.setCropBox((0, 100, 400, 600))
        drawn((50, 400, 11, "The dam is old."), (50, 50, 11, "It was cut off."))(canvas, number)
        canvas.rect(40, 290, 200, 30, fill=1)
        canvas.rect(10, 110, 380, 480)
        canvas.setFillGray(1)
        canvas.rect(40, 340, 200, 30, fill=1)
        drawn((50, 350, 11, "It is white on white."), (50, 300, 11, "It is in a box."))(canvas, number)

    document = read_pdf(pdf_of([""], write), "a.pdf")
    assert document.text == "The dam is old.\n\nIt is in a box."
    assert document.left_out["hidden or struck-out text"] == 1
