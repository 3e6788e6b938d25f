"""PowerPoint input: each slide's title, text, tables and notes."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any, NamedTuple

from lxml import etree

from ..errors import QGenError
from ..limits import check_length
from ..text.marks import FORMULA
from .archive import opened
from .document import Document
from .formulas.omml import read_omml
from .prose import APART, Prose
from .symbols import PRIVATE_SYMBOLS, SYMBOLS

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_FURNITURE = ("ftr", "hdr", "dt", "sldNum")  # kinds of placeholder
_TITLES = ("title", "ctrTitle")


class _Box(NamedTuple):
    left: int
    top: int
    width: int
    shape: Any


def read_pptx(data: bytes, source: str) -> Document:
    from pptx import Presentation

    text, starts, bold, left_out = "", [], [], Counter[str]()
    with opened(data, source, "a PowerPoint file", ".pptx") as archive:
        deck = Presentation(archive.rewritten(_mend))
        for number, slide in enumerate(deck.slides, 1):
            if slide.element.get("show") in ("0", "false"):
                left_out["hidden slides"] += 1
                continue
            prose = Prose(_slide(slide, number, deck))
            left_out += prose.left_out
            left_out["charts and diagrams"] += len(slide.element.xpath(".//a:graphicData[not(a:tbl)]"))
            if prose.text not in ("", f"# Slide {number}"):
                text += "\n\n" * bool(text)
                starts.append((len(text), number))
                bold += prose.bold(len(text))
                text += prose.text
    if not text:
        raise QGenError(f"{source}: the slides have no text. If they are pictures, run OCR on them.")
    return Document(source, text, pages=starts, left_out=left_out, bold=bold, page_count=len(deck.slides))


def _mend(name: str, root: etree._Element) -> None:
    """A shape that holds an equation is stored twice, and python-pptx passes over both."""
    check_length(sum(len(each.text or "") for each in root.iter("{*}t")))
    if name.startswith(("ppt/slides/", "ppt/notesSlides/")):
        etree.strip_elements(root, "{*}Fallback")
        etree.strip_tags(root, "{*}AlternateContent", "{*}Choice")


def _slide(slide: Any, number: int, deck: Any) -> str:
    shapes = list(_shapes(slide.shapes, deck))
    # Without a title, the slide would seem to go on from the one before.
    has_title = any(_role(each) in _TITLES and each.has_text_frame and each.text.strip() for each in shapes)
    notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
    parts = [f"<h1>Slide {number}</h1>" * (not has_title), *map(_shape, shapes)]
    return "".join([*parts, _paragraphs(notes.element, False) if notes is not None else ""])


def _shapes(shapes: Iterable[Any], deck: Any) -> Iterator[Any]:
    """Those that the audience sees. `deck` is None inside a group, which has its own measures."""
    boxes = []
    for shape in shapes:
        role, is_hidden = _role(shape), shape.element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']")
        if role in _TITLES:  # it comes first, and its place is slow to look up
            yield shape
        elif role not in _FURNITURE and not is_hidden:
            boxes.append(_Box(shape.left or 0, shape.top or 0, shape.width or 0, shape))
    right, bottom = (deck and deck.slide_width) or math.inf, (deck and deck.slide_height) or math.inf
    for left, top, width, shape in _by_column(boxes):
        is_before = deck and (left + width < 0 or (top < 0 and top + (shape.height or 0) < 0))
        if not is_before and left <= right and top <= bottom:
            yield from _shapes(shape.shapes, None) if hasattr(shape, "shapes") else [shape]


def _by_column(boxes: list[_Box]) -> list[_Box]:
    """They are stored in the order in which they were made, which may part a heading from its bullets."""
    widest = max((box.width for box in boxes), default=0)
    columns: list[list[_Box]] = []
    edge = -math.inf
    for box in sorted(boxes, key=lambda box: box.left):
        if box.left >= edge:
            columns.append([])
            edge = math.inf
        columns[-1].append(box)
        if box.width > widest / 5:  # a small picture ends no column
            edge = min(edge, box.left + box.width)
    return [box for column in columns for box in sorted(column, key=lambda box: box.top)]


def _role(shape: Any) -> str | None:
    """The kind of placeholder that it is."""
    return next((each.get("type", "body") for each in shape.element.xpath("*/p:nvPr/p:ph")), None)


def _shape(shape: Any) -> str:
    if _role(shape) in _TITLES:
        return f"<h1>{' '.join(map(_runs, shape.element.iter(f'{_DRAWING}p')))}</h1>"
    if not getattr(shape, "has_table", False):
        return _paragraphs(shape.element, _role(shape) in ("body", "obj"))
    rows = []
    for place, row in enumerate(shape.table.rows):
        tag = "th" if not place and shape.table.first_row else "td"
        cells = (
            f"<{tag} rowspan={cell.span_height} colspan={cell.span_width}>"
            f"{_paragraphs(cell._tc, False)}</{tag}>"
            for cell in row.cells
            if not cell.is_spanned
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"


def _paragraphs(element: etree._Element, has_bullets: bool) -> str:
    parts = []
    for paragraph in element.iter(f"{_DRAWING}p"):
        bullets = {etree.QName(each).localname for each in paragraph.iterfind("{*}pPr/{*}*")}
        is_item = bullets & {"buChar", "buAutoNum"} or (has_bullets and "buNone" not in bullets)
        depth = 1 + sum(min(int(each.get("lvl", 0)), 8) for each in paragraph.iterfind("{*}pPr"))
        depth *= bool(is_item)
        parts.append(f"{'<ul><li>' * depth}<p>{_runs(paragraph)}</p>{'</li></ul>' * depth}")
    return "".join(parts)


def _runs(paragraph: etree._Element) -> str:
    parts = []
    for run in paragraph:
        name = etree.QName(run).localname
        if name == "m":
            line = " ".join(map(read_omml, run.iter("{*}oMath"))) or FORMULA
            parts.append(APART + escape(line) + APART)
        elif name in ("r", "fld", "br"):
            parts.append(_run(run) if name != "br" else " ")
    return "".join(parts)


def _run(run: etree._Element) -> str:
    settings: Mapping[str, str] = next((each.attrib for each in run.iterfind("{*}rPr")), {})
    is_symbol = run.find("{*}rPr/{*}latin[@typeface='Symbol']") is not None
    text = escape((run.findtext("{*}t") or "").translate(SYMBOLS if is_symbol else PRIVATE_SYMBOLS))
    if settings.get("b") in ("1", "true"):
        text = f"<dfn>{text}</dfn>"  # <b> would turn a table's first row into headings
    if level := float(settings.get("baseline", "0").rstrip("%")):
        text = f"<sup>{text}</sup>" if level > 0 else f"<sub>{text}</sub>"
    return text if settings.get("strike", "noStrike") == "noStrike" else f"<s>{text}</s>"
