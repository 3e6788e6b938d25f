"""The key terms that a document sets in bold."""

import io
import zipfile

import docx
import pptx
import pytest
import spacy
from docx.enum.style import WD_STYLE_TYPE
from reportlab.pdfgen.canvas import Canvas

from spacy_qgen.extensions import stored
from spacy_qgen.pipeline.reading import doc_of
from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.document import Document
from spacy_qgen.reading.docx import read_docx
from spacy_qgen.reading.epub import read_epub
from spacy_qgen.reading.html import read_html
from spacy_qgen.reading.pdf import read_pdf
from spacy_qgen.reading.pptx import read_pptx

NLP = spacy.blank("en")


def marked(document):
    """The Doc's text, with its terms in braces."""
    doc = doc_of(NLP, CleanText(document))
    text = doc.text
    for start, end in reversed(stored(doc, "bold", [])):
        text = f"{text[:start]}{{{text[start:end]}}}{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A **dam** is a dam, and a __weir__ is not.", "A {dam} is a dam, and a {weir} is not."),
        ("A <b> dam </b>, <strong>weir</strong> or <dfn>lock</dfn>.", "A {dam} , {weir} or {lock}."),
        ("It has **chlorophyll *a***, and *no* more.", "It has {chlorophyll a}, and no more."),
        ("> The **Stamp\r\n> Act** and **Sons** **of Liberty**", "The {Stamp Act} and {Sons of Liberty}"),
        ("A **reser-\nvoir** holds **H<sub>2</sub>O**.", "A {reservoir} holds {H₂O}."),
        ("$x^2$ is e\u0301\u00ad [[a|b]] **[R&amp;D](u)** now.", "x² is é b {R&D} now."),
        ("It is **tall**\n\n**Dams** hold water.", "It is {tall}\n\n{Dams} hold water."),
        ("- **Weir:** a low dam\n- Two **lock**s", "- {Weir}: a low dam\n\n- Two {lock}s"),
        ("It is a **weir.** It is in the **U.S.** now.", "It is a {weir}. It is in the {U.S.} now."),
        ("**Weirs** leak", "{Weirs} leak"),
        ("A **b c d e f g h i** j.", "A {b c d e f g h i} j."),
        ("| **Name** | Use |\n|-|-|\n| **weir** | mills |", "- Name: {weir}; Use: mills"),
    ],
)
def test_markdown_keeps_its_terms(source, expected):
    assert marked(Document("d", source, is_markdown=True)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "# The **old** dam\n\nIt leaks.",
        "It leaks.\n\n## The **old** dam",
        "**The old dam**\n\nIt leaks.",
        "- **The old dam**\n- **Its gates:**",
        "It leaks. **Keep out!** It is old. **Stay away**. He said so.",
        "It leaks. **Keep out. Stay away** from it.",
        "A **b c d e f g h i j** k.",
        "See Figure 1**ab**, part **c**, page **12**, and **Ad**enosine.",
        "Write `**dam**` for 2**3**4.",
        "<table><tr><th><b>Built</b></th><td>1931</td></tr><tr><th><b>Gates</b></th><td>5</td></tr></table>",
    ],
)
def test_other_bold_is_no_term(source):
    assert stored(doc_of(NLP, CleanText(Document("d", source, is_markdown=True))), "bold") is None


def test_a_web_page():
    page = b"<nav><b>Home</b> page</nav><p>A&shy;  <b>low <i>head</i></b>\n<b>dam</b> is a <dfn>weir</dfn>."
    assert marked(read_html(page, "a.html")) == "A {low head dam} is a {weir}."


def test_a_book():
    chapters = {"a": "<p>A <b>dam</b> holds.</p>", "b": "", "c": "<p>A <strong>weir</strong> spills.</p>"}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="p.opf"/></container>')
        items = (f'<item id="{name}" href="{name}.xhtml"/><itemref idref="{name}"/>' for name in chapters)
        book.writestr("p.opf", f"<package>{''.join(items)}</package>")
        for name, page in chapters.items():
            book.writestr(f"{name}.xhtml", f"<html><body>{page}</body></html>")
    assert marked(read_epub(data.getvalue(), "a.epub")) == "A {dam} holds.\n\nA {weir} spills."


def test_a_word_file():
    word = docx.Document()
    word.styles.add_style("Key Term", WD_STYLE_TYPE.CHARACTER).base_style = word.styles["Strong"]
    paragraph = word.add_paragraph("It has")
    for text, style, is_bold in [
        ("gates", None, True),
        ("weirs", "Strong", None),
        ("locks", "Key Term", None),
        ("pumps", "Key Term", False),
        ("pipes", "Emphasis", None),
    ]:
        paragraph.add_run(" old ")
        paragraph.add_run(text, style).bold = is_bold
    word.save(data := io.BytesIO())
    expected = "It has old {gates} old {weirs} old {locks} old pumps old pipes"
    assert marked(read_docx(data.getvalue(), "a.docx")) == expected


def test_slides():
    deck = pptx.Presentation()
    for term in ("dam", "weir"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        for shape in slide.placeholders:
            for text in ("The ", term, " leaks"):
                run = shape.text_frame.paragraphs[0].add_run()
                run.text, run.font.bold = text, text == term
    table = slide.shapes.add_table(2, 2, 0, 6_000_000, 9_000_000, 9).table
    table.first_row = False
    for place, text in enumerate(("Gates", "5", "Locks", "2")):
        run = table.cell(*divmod(place, 2)).text_frame.paragraphs[0].add_run()
        run.text, run.font.bold = text, place < 2
    deck.save(data := io.BytesIO())
    assert marked(read_pptx(data.getvalue(), "a.pptx")).split("\n\n") == [
        "# The dam leaks", "- The {dam} leaks", "# The weir leaks", "- The {weir} leaks",
        "- {Gates}: 5", "- Locks: 2",
    ]  # fmt: skip


def test_a_pdf():
    lines = [
        "*The dam*",
        "Each dam is a *dam* that holds back a *reser-*",
        "*voir* of water, and some of them have a *fish*",
        "*ladder* at the side.",
        "• A *weir* is low.",
    ]
    canvas = Canvas(data := io.BytesIO())
    text = canvas.beginText(72, 500)
    for line in lines:
        for place, part in enumerate(line.split("*")):
            text.setFont("Times-Bold" if place % 2 else "Times-Roman", 11, 14)
            text.textOut(part)
        text.textLine()
    canvas.drawText(text)
    canvas.save()
    assert marked(read_pdf(data.getvalue(), "a.pdf")).split("\n\n") == [
        "# The dam",
        "Each dam is a {dam} that holds back a {reservoir} of water, and some of them have a {fish ladder} "
        "at the side.",
        "- A {weir} is low.",
    ]
