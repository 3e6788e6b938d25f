"""Word, PowerPoint and EPUB: the formats that are zip files."""

import io
import struct
import tracemalloc
import zipfile

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from lxml import etree
from PIL import Image

from spacy_qgen import QGenError
from spacy_qgen.limits import MAX_TAGS, MAX_UNZIPPED
from spacy_qgen.reading.document import page_at
from spacy_qgen.reading.docx import read_docx
from spacy_qgen.reading.epub import read_epub
from spacy_qgen.reading.pptx import read_pptx

SPACES = " ".join(
    f'xmlns:{name}="http://schemas.openxmlformats.org/{path}"'
    for name, path in [("w", "wordprocessingml/2006/main"), ("m", "officeDocument/2006/math"),
                       ("a", "drawingml/2006/main"), ("mc", "markup-compatibility/2006")]
)  # fmt: skip


def part(name, text):
    return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


HALF = f"<m:oMath><m:f>{part('num', 1)}{part('den', 2)}</m:f></m:oMath>"


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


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


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (run("3") + HALF, "3 1/2"),
        (f"<m:oMath><m:r><m:t>3×</m:t></m:r><m:sSup>{part('e', 10)}{part('sup', -8)}</m:sSup></m:oMath>",
         "3 × 10⁻⁸"),
        (f"<m:oMath><m:rad><m:deg/>{part('e', 'a+b')}</m:rad><m:d>{part('e', 'c')}</m:d></m:oMath>",
         "√(a + b)(c)"),
        (f"<m:oMath><m:m><m:mr>{part('e', 1)}{part('e', 2)}</m:mr></m:m></m:oMath>", "[formula]"),
        ("<w:r><w:object><o:OLEObject xmlns:o='o' ProgID='Equation.DSMT4'/></w:object></w:r>", "[formula]"),
        ("<w:r><w:instrText>EQ \\f(1,2)</w:instrText></w:r>", "[formula]"),
        (f"<w:fldSimple w:instr='DOCPROPERTY Year'>{run(1889)}</w:fldSimple>", "1889"),
        (run("2 ") + run("m", "<w:rFonts w:ascii='Symbol'/>") + run("m"), "2 μm"),
        (run(101) + run(2, "<w:vertAlign w:val='subscript'/>"), "101₂"),
        (run(10) + run(3, "<w:position w:val='8'/>"), "10³"),
        (run(10) + run(2, "<w:rStyle w:val='Power'/>"), "10²"),
        (run(1887, "<w:vanish/>") + run(1888, "<w:dstrike/>") + run(1889, "<w:vanish w:val='0'/>"), "1889"),
        (run(1887, "<w:rStyle w:val='Key'/>") + run(1889), "1889"),
    ],
)  # fmt: skip
def test_word_s_equations_fields_and_fonts_keep_their_value(inside, text):
    word = docx.Document()
    word.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    word.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    word.styles.add_style("Key", WD_STYLE_TYPE.CHARACTER).base_style = word.styles["Secret"]
    word.element.body.insert(0, parse_xml(f"<w:p {SPACES}>{run('It is ')}{inside}{run(' now.')}</w:p>"))
    assert read_docx(saved(word), "a.docx").text == f"It is {text} now."


FARMS = [("Farm", "Animal", "Head"), ("Oakhill", "Sheep", "240"), ("", "Goats", "35")]
FARMS_TEXT = "- Farm: Oakhill; Animal: Sheep; Head: 240\n\n- Farm: Oakhill; Animal: Goats; Head: 35"


def fill(table):
    for top, row in enumerate(FARMS):
        for left, text in enumerate(row):
            table.cell(top, left).text = text
    table.cell(1, 0).merge(table.cell(2, 0))


def test_a_word_table_with_a_merged_cell():
    fill((word := docx.Document()).add_table(3, 3))
    assert read_docx(saved(word), "a.docx").text == FARMS_TEXT


def test_slides_give_their_titles_bullets_tables_and_notes():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 1, 6))
    first.shapes.title.text, hidden.shapes.title.text = "The dam", "Answers"
    hidden.element.set("show", "0")
    frame = first.placeholders[1].text_frame
    frame.text = "Holds 10\nBuilt in \n3"
    for paragraph, text, setting in [(0, "6", {"baseline": "30000"}), (1, "1930", {"strike": "sngStrike"})]:
        (added := frame.paragraphs[paragraph].add_run()).text = text
        added.font._rPr.attrib.update(setting)
    frame.paragraphs[1].add_run().text = "1931"
    frame.paragraphs[1].level = 1
    frame.paragraphs[2]._p.append(etree.fromstring(f"<x:m xmlns:x='x' {SPACES}>{HALF}</x:m>"))
    both = etree.fromstring(f"<mc:AlternateContent {SPACES}><mc:Choice/><mc:Fallback/></mc:AlternateContent>")
    (body := first.placeholders[1].element).addnext(both)
    both[0].append(body)
    first.notes_slide.notes_text_frame.text = "Mara built it."
    first.shapes.add_textbox(-900, 0, 100, 100).text = "Off the slide"
    fill(last.shapes.add_table(3, 3, 0, 0, 100, 100).table)
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Goats <b>bleat."
    document = read_pptx(saved(deck), "a.pptx")
    assert document.text == (
        "# The dam\n\n- Holds 10⁶\n\n  - Built in 1931\n\n- 3 1/2\n\nMara built it.\n\n"
        f"# Slide 3\n\n{FARMS_TEXT}\n\nGoats <b>bleat."
    )
    assert [page_at(document.pages, document.text.index(word)) for word in ("Mara", "Farm")] == [1, 3]
    assert +document.left_out == {"hidden slides": 1, "hidden or struck-out text": 1}


def test_boxes_side_by_side_are_read_a_column_at_a_time():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for left, top, text in [(0, 0, "Dams"), (500, 0, "Boats"), (500, 90, "Sink."), (9, 90, "Leak.")]:
        shapes.add_textbox(left, top, 400, 50).text = text
    assert read_pptx(saved(deck), "a.pptx").text.split("\n\n")[1:] == ["Dams", "Leak.", "Boats", "Sink."]


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return data.getvalue()


BOOK = {
    "META-INF/container.xml": "<container><rootfile full-path='OPS/book.opf'/></container>",
    "OPS/book.opf": """<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="b" href="a.xhtml"/>
        <item id="a" href="text/z%20z.xhtml"/><item id="c" href="c.xhtml"/></manifest>
        <spine><itemref idref="c"/><itemref idref="a"/><itemref idref="b"/></spine>
        <guide><reference type="copyright-page" href="c.xhtml"/></guide></package>""",
    "OPS/c.xhtml": "<p>Printed by Alder.</p>",
    "OPS/book.css": ".up { vertical-align: super }",
    "OPS/text/z z.xhtml": """<?xml version="1.0"?><html><head><title/></head>
        <header><h1>Zoë’s dam</h1></header>
        <p>It holds<span epub:type="pagebreak">7</span> 10<span class="up">6</span> tons.
        <a id="x"/></p></html>""",
    "OPS/a.xhtml": "<p>It opened in 1931.<a epub:type='noteref' href='n.xhtml'>2</a></p>",
}


def test_a_book_is_read_in_the_order_of_its_spine():
    document = read_epub(zipped(BOOK), "a.epub")
    assert document.text == "# Zoë’s dam\n\nIt holds 10⁶ tons.\n\nIt opened in 1931."


def test_a_locked_book_says_so():
    def lock(name):
        return zipped({**BOOK, "META-INF/encryption.xml": f"<a><CipherReference URI='OPS/{name}'/></a>"})

    assert "1931" in read_epub(lock("font.otf"), "a.epub").text
    with pytest.raises(QGenError, match=r"^a\.epub: the book is locked by DRM"):
        read_epub(lock("a.xhtml"), "a.epub")


@pytest.mark.parametrize("read", [read_docx, read_pptx, read_epub])
@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xd0\xcf\x11\xe0\xa1", "has a password"), (b"The dam.", "damaged"), (zipped({"a": ""}), "damaged")],
    ids=["password", "text", "zip"],
)
def test_unreadable_files_name_the_cause(read, data, cause):
    with pytest.raises(QGenError, match=f"^name: .*{cause}"):
        read(data, "name")


@pytest.fixture(scope="module")
def bomb():
    return zipped({"META-INF/container.xml": b" " * (MAX_UNZIPPED + 1)})


@pytest.mark.parametrize("read", [read_docx, read_pptx, read_epub])
@pytest.mark.parametrize(("stated", "cause"), [(MAX_UNZIPPED + 1, "unzips to over 50 MB"), (100, "damaged")])
def test_a_zip_past_the_limit_is_never_inflated_whatever_size_it_states(bomb, read, stated, cause):
    data = bomb.replace(struct.pack("<I", MAX_UNZIPPED + 1), struct.pack("<I", stated))
    tracemalloc.start()
    with pytest.raises(QGenError, match=cause):
        read(data, "name")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MAX_UNZIPPED / 10


def test_too_many_tags_are_refused_before_they_are_parsed():
    with pytest.raises(QGenError, match="over 2,000,000 tags"):
        read_docx(zipped({"word/document.xml": "<p/>" * (MAX_TAGS + 1)}), "name")
