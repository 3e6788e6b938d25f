"""The time and memory that reading a document takes, for a chapter and for ten times as much."""

import argparse
import html
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

_SECTIONS = 10  # each has a heading, 20 paragraphs and a table
_CELLS = [["Ferry", "Built", "Cars"], *([f"Boat {n}", str(1980 + n), str(40 + n)] for n in range(5))]
# Each file is read in a new process, which first reads a small one, so that imports are not counted.
_PROGRAM = """
import sys, time
from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.sources import read_documents
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
for name in sys.argv[1:]:
    before, started = peak(), time.perf_counter()
    chars = sum(len(CleanText(each).text) for each in read_documents([name], None))
print(chars, time.perf_counter() - started, peak() - before)
"""
Sections = Sequence[Sequence[str]]


def text_file(path: Path, sections: Sections) -> None:
    table = "\n".join("|".join(row) for row in (_CELLS[0], ["---"] * 3, *_CELLS[1:]))
    path.write_text("".join("\n\n".join(["# A heading", *own, table, ""]) for own in sections), "utf-8")


def _page(sections: Sections) -> str:
    table = "".join("<tr><td>" + "<td>".join(row) for row in _CELLS)
    bodies = ("<p>".join(["", *map(html.escape, own)]) for own in sections)
    return "".join(f"<h1>A heading</h1>{body}<table>{table}</table>" for body in bodies)


def html_file(path: Path, sections: Sections) -> None:
    path.write_text(_page(sections), "utf-8")


def epub_file(path: Path, sections: Sections) -> None:
    items = "".join(f'<item id="{n}" href="{n}.html"/><itemref idref="{n}"/>' for n in range(len(sections)))
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("META-INF/container.xml", '<rootfile full-path="book.opf"/>')
        book.writestr("book.opf", f"<package>{items}</package>")
        for number, own in enumerate(sections):
            book.writestr(f"{number}.html", _page([own]))


def docx_file(path: Path, sections: Sections) -> None:
    import docx

    word = docx.Document()
    for own in sections:
        word.add_heading("A heading")
        for paragraph in own:
            runs = word.add_paragraph()
            for sentence in paragraph.split(". "):  # Word splits a paragraph at each edit
                runs.add_run(f"{sentence}. ")
        for row, texts in zip(word.add_table(len(_CELLS), 3).rows, _CELLS, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    word.save(str(path))


def pptx_file(path: Path, sections: Sections) -> None:
    import pptx

    deck = pptx.Presentation()
    for paragraph in (each for own in sections for each in own):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = "A heading", paragraph.replace(". ", ".\n")
    deck.save(str(path))


def pdf_file(path: Path, sections: Sections) -> None:
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    SimpleDocTemplate(str(path)).build([Paragraph(html.escape(each)) for own in sections for each in own])


_WRITERS: dict[str, Callable[[Path, Sections], None]] = {
    "txt": text_file, "md": text_file, "html": html_file, "epub": epub_file, "docx": docx_file,
    "pptx": pptx_file, "pdf": pdf_file,
}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a Markdown file, whose paragraphs are repeated")
    parser.add_argument("--formats", nargs="+", choices=_WRITERS, default=list(_WRITERS))
    args = parser.parse_args()
    blocks = args.text.read_text("utf-8").split("\n\n")
    section = ([" ".join(each.split()) for each in blocks if len(each) > 200] * 20)[:20]
    with tempfile.TemporaryDirectory() as folder:
        for ending in args.formats:
            small, large = Path(folder, f"small.{ending}"), Path(folder, f"large.{ending}")
            _WRITERS[ending](small, [section])
            for times in (1, 10):
                _WRITERS[ending](large, [section] * (times * _SECTIONS))
                command = [sys.executable, "-c", _PROGRAM, str(small), str(large)]
                chars, seconds, megabytes = map(float, subprocess.check_output(command).split())
                print(f"{ending}: {chars:,.0f} characters in {seconds:.2f} s, with {megabytes:.0f} MB more")


if __name__ == "__main__":
    main()
