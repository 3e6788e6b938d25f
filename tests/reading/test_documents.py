"""PDF, DOCX and HTML input."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_qgen import QGenError
from spacy_qgen.reading.document import page_at
from spacy_qgen.reading.docx import read_docx
from spacy_qgen.reading.html import read_html
from spacy_qgen.reading.pdf import read_pdf
from spacy_qgen.reading.scripts import on_the_line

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


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [("10", "−4", "⁻⁴"), ("Ca", "2+", "²⁺"), ("19", "th", "th"), ("2", "n", "^n"), ("in 1931", "2", ""),
     ("Oslo", "3,4", ""), ("5", "[a]", ""), ("Na", "+", "⁺")],
)  # fmt: skip
def test_raised_text(before, text, expected):
    assert list(on_the_line([(before, 0), (text, 1)]))[1] == expected


def test_scanned_pages_among_others_are_announced(caplog):
    assert page_at(read_pdf(pdf_of(["", *BOOK], picture), "a.pdf").pages, 0) == 2
    assert "a.pdf: 1 page(s) are scanned" in caplog.text


def test_a_word_file():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Dams of the North"
    word.add_heading("The dam", 0)
    paragraph = word.add_paragraph("It holds 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" tons & <b> ")
    paragraph.add_run("of oil ").font.strike = True
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {namespace}><w:r><w:delText>of sand.</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {namespace}><w:r><w:t>of water.</w:t></w:r></w:ins>"))
    Image.new("L", (8, 8)).save(image := io.BytesIO(), "png")
    word.add_picture(image)
    word.add_paragraph("Figure 1: The dam.", "Caption")
    for cell, text in zip(word.add_table(1, 2).rows[0].cells, ("Built", "1931"), strict=True):
        cell.text = text
    word.save(data := io.BytesIO())
    expected = "# The dam\n\nIt holds 10⁶ tons & <b> of water.\n\nFigure 1: The dam.\n\n- Built: 1931"
    assert read_docx(data.getvalue(), "a.docx").text == expected


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>Dams</title><style>p {{}}</style></head>
<body class="sidebar"><header><h1>Alder Weekly</h1></header><nav>Home</nav>
<div class="cookie-banner">We use cookies.</div><div><a href="/">News</a> | <a href="/s">Sport</a></div>
<form><div id="content"><h2>The dam<span class="mw-editsection">[edit]</span></h2><!-- a note -->
<p>Zoë <a href="q">Quill</a> built<sup><a href="#n1">1</a></sup> the “<b>d</b>am”
   in&nbsp;1931.<sup>[2]</sup><span hidden>No.</span><script>document.write("<p>x")</script>
<p>It holds 10<sup>6</sup> tons, and 1 &lt; 2.<br>It is old.<br> <br>It leaks.
<figure><img src="a.png"><figcaption>The dam in winter.</figcaption></figure>
<ul><li><p>A gate</p><li>A wall</ul><table><tr><td>Built<td>1931</table></div></form>
<aside>Read more</aside><footer>© Alder</footer>"""
PAGE_TEXT = (
    "## The dam\n\nZoë Quill built the “dam” in 1931.\n\nIt holds 10⁶ tons, and 1 < 2. It is old."
    "\n\nIt leaks.\n\n- A gate\n\n- A wall\n\n- Built: 1931"
)


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-8"), ("", "utf-8"), ("", "utf-16"), ("", "cp1252"), ("iso-8859-1", "cp1252"),
     ("macintosh", "mac-roman")],
)  # fmt: skip
def test_a_web_page_gives_its_prose(declared, encoding):
    assert read_html(PAGE.format(declared).encode(encoding), "a.html").text == PAGE_TEXT


def test_the_main_part_is_all_that_is_read_however_deep():
    page = f"<div>Sign in now.</div><main>{'<div><b>' * 1500}The dam is old.</main>"
    assert read_html(page.encode(), "a.html").text == "The dam is old."


@pytest.mark.parametrize(
    ("read", "data", "cause"),
    [
        (read_pdf, lambda: pdf_of(BOOK, encrypt="secret"), "is encrypted"),
        (read_pdf, lambda: pdf_of([""], picture), "scanned"),
        (read_pdf, lambda: pdf_of(["Scanned with an app."], picture), "scanned"),
        (read_pdf, lambda: b"%PDF-1.4", "damaged"),
        (read_pdf, lambda: b"", "not a PDF"),
        (read_docx, lambda: b"\xd0\xcf\x11\xe0\xa1", "has a password"),
        (read_docx, lambda: b"The dam.", "not a Word document"),
        (read_html, lambda: b"<div id=app></div><script>go()</script>", "has no text"),
        (read_html, lambda: b"", "has no text"),
    ],
)
def test_unreadable_files_name_the_cause(read, data, cause):
    with pytest.raises(QGenError, match=f"^name: .*{cause}"):
        read(data(), "name")
