"""Whatever a document is made of, its visible words come out in order, and no number is made up."""

import io
from itertools import count

import docx
import pptx
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from spacy_qgen import Question
from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.document import Document
from spacy_qgen.reading.docx import read_docx
from spacy_qgen.reading.html import read_html
from spacy_qgen.reading.pdf import read_pdf
from spacy_qgen.reading.pptx import read_pptx

# In each form, {w} is a word and {n} a number that must be read, and {h} is a number that must not be.
SHARED = [
    "{w}", "{n}", "{w}, {n}", "<b>{w}</b>", "{n}<del>{h}</del>{n}", "<span hidden>{h}</span>", "<!-- {h} -->",
    "{n}<sup>{n}</sup>", "{n}<sub>{n}</sub>", "{w}<sup>{h}</sup>", "{n}<br>{n}", "{w} &amp; {w}",
    "{n}<math><mfrac><mn>{n}</mn><mn>{n}</mn></mfrac></math>{n}", "{n}$\\frac{{{n}}}{{{n}}}$",
    "${n}^{{{n}}}$", "\\({n} \\times \\sqrt{{{n}}}\\)", "${n} for {w}",
]  # fmt: skip
HTML = [*SHARED, "{n}<hr>{n}", "{n}<script>{h}</script>{n}", "{w} <a href='/{h}'>{w}</a>"]
MARKDOWN = [
    *SHARED, "**{w}**", "`{n}`", "{n}~~{h}~~ {n}", "{n}%%{h}%%{n}", "{n}[^{h}]{n}", "=={w}==", "[[{h}|{w}]]",
    "{w} [{w}](http://x.org/{h})", "{n}![{h}](a.png){n}", "{n}*{n}*{n}", "{n}^{n}^",
]  # fmt: skip
HTML_BLOCKS = [
    "<p>@</p>", "<h2>@</h2>", "<div>@</div>", "<ul><li>@<ul><li>@</ul></ul>", "<blockquote>@</blockquote>",
    "<dl><dt>@<dd>@</dl>", "<table><tr><th>A<th>B<tr><td>@<td>@</table>", "<table><tr><td>@<td><td>@</table>",
    "<nav>{h}</nav>", "<pre><code>{h}</code></pre>",
]  # fmt: skip
MARKDOWN_BLOCKS = [
    "@", "@\n@", "## @", "- @\n  - @", "> @", "> [!note]\n> @", "!!! tip\n    @", "@\n: @", "***",
    "| A | B | C |\n|-|-|-|\n| @ | | @ |", "```\n{h}\n```",
]  # fmt: skip
TOKEN = r"Kel[a-j]+|[0-9]+|[⁰¹²³⁴-⁹]+|[₀-₉]+"
LETTERS = str.maketrans("0123456789", "abcdefghij")
PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)


class Filler:
    """Gives each word and number once, and keeps those that a reader sees."""

    def __init__(self):
        self.seen, self._numbers = [], count(101)

    def __call__(self, form):
        return regex.sub(r"\{([wnh])\}", self._next, form).replace("{{", "{").replace("}}", "}")

    def _next(self, place):
        token = str(next(self._numbers))
        token = "Kel" + token.translate(LETTERS) if place[1] == "w" else token
        self.seen += [token] * (place[1] != "h")
        return token

    def check(self, document):
        text = CleanText(document).text
        assert [token.translate(PLAIN) for token in regex.findall(TOKEN, text)] == self.seen


def documents(blocks, inline):
    line = st.lists(st.sampled_from(inline), max_size=4).map(lambda forms: " ".join(["{w}", *forms, "{w}."]))
    block = st.builds(
        lambda form, a, b: form.replace("@", a, 1).replace("@", b), st.sampled_from(blocks), line, line
    )
    return st.lists(block, max_size=5).map(lambda own: ["{w}.", *own])


@given(documents(HTML_BLOCKS, HTML))
def test_html(blocks):
    fill = Filler()
    fill.check(read_html(fill("".join(blocks)).encode(), "a.html"))


@given(documents(MARKDOWN_BLOCKS, MARKDOWN))
def test_markdown_and_its_offsets(blocks):
    fill = Filler()
    fill.check(document := Document("d", fill("\n\n".join(blocks)), is_markdown=True))
    clean = CleanText(document)
    for word in regex.finditer("Kel[a-j]+", clean.text):
        assert (
            clean.in_source(Question("?", answer_start=word.start(), answer_end=word.end())).answer == word[0]
        )


# Runs of text, each plain (0), raised (1), lowered (-1) or struck out (None).
RUNS = [
    [("{w} ", 0)], [("{n} ", 0)], [("{n}", 0), ("{n}", 1), (" ", 0)], [("{n}", 0), ("{n}", -1), (" ", 0)],
    [("{w}", 0), ("{h}", 1), (" ", 0)], [("{n}", 0), ("{h}", None), ("{n} ", 0)],
]  # fmt: skip
paragraphs = st.lists(
    st.lists(st.sampled_from(RUNS), max_size=4).map(
        lambda own: [("{w} said that ", 0), *(run for runs in own for run in runs), ("{w} did.", 0)]
    ),
    min_size=1,
    max_size=5,
)


@settings(max_examples=25)
@given(paragraphs)
def test_word(paragraphs):
    fill, word = Filler(), docx.Document()
    word.styles.element.clear()  # parsing them takes a second
    for runs in paragraphs:
        paragraph = word.add_paragraph()
        for form, level in runs:
            font = paragraph.add_run(fill(form)).font
            setattr(font, {0: "bold", 1: "superscript", -1: "subscript", None: "hidden"}[level], True)
    word.save(data := io.BytesIO())
    fill.check(read_docx(data.getvalue(), "a.docx"))


@settings(max_examples=25)
@given(paragraphs)
def test_powerpoint(paragraphs):
    fill, deck = Filler(), pptx.Presentation()
    for runs in paragraphs:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = fill("{w}")
        for form, level in runs:
            (run := slide.placeholders[1].text_frame.paragraphs[0].add_run()).text = fill(form)
            run.font._rPr.set(*("strike", "dblStrike") if level is None else ("baseline", str(level * 30000)))
    deck.save(data := io.BytesIO())
    fill.check(read_pptx(data.getvalue(), "a.pptx"))


@settings(max_examples=50)
@given(paragraphs)
def test_pdf(paragraphs):
    fill, canvas = Filler(), Canvas(data := io.BytesIO())
    text = canvas.beginText(50, 600)
    for runs in paragraphs:
        for form, level in runs:
            text.setFont("Times-Roman", 7 if level else 11, 14)
            text.setRise(3 * (level or 0))
            text.setFillGray(level is None)
            text.textOut(fill(form))
        text.textLine()
    canvas.drawText(text)
    canvas.save()
    fill.check(read_pdf(data.getvalue(), "a.pdf"))
