"""PDF input: the lines of each page, through PDFium."""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import groupby
from statistics import median
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ..errors import QGenError
from ..models.hub import logger
from ..text.layout import Span
from ..text.marks import FORMULA
from .document import CAPTIONS, HIDDEN, Document
from .furniture import without_furniture
from .scripts import on_the_line
from .symbols import PRIVATE_SYMBOLS
from .typesetting import Line, reflow

_FURNITURE = "lines of running heads, page numbers and contents"
_SMALLER = 0.85  # of its line's size: a superscript is at most this large
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})


class _Glyph(NamedTuple):
    text: str  # with the space before it, if there is one
    left: float
    right: float
    base: float  # from the page's top
    size: float
    is_bold: bool
    is_seen: bool


def read_pdf(data: bytes, source: str) -> Document:
    pages: list[list[Line]] = []
    scanned, hidden = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for number, page in enumerate(pdf, 1):
                with closing(page):
                    glyphs = list(_glyphs(page))
                    hidden += sum(not is_seen for is_seen, _ in groupby(each.is_seen for each in glyphs))
                    pages.append(list(_lines([each for each in glyphs if each.is_seen], page, number)))
                    if len(pages[-1]) < 3 and _is_a_picture(page):  # a scanner may stamp a line or two
                        scanned.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise QGenError(f"{source}: the PDF is encrypted. Save a copy with no password.") from error
        raise QGenError(f"{source}: this is not a PDF, or it is damaged.") from error
    lines = without_furniture(pages)
    text, starts, bold, captions = reflow(lines)
    if not text or len(scanned) == len(pages):
        raise QGenError(f"{source}: the PDF has no text, as when it is scanned. Run OCR on it first.")
    if scanned:
        logger.warning(
            f"{source}: {len(scanned)} page(s) are scanned and not read. The first is {scanned[0]}."
        )
    furniture = sum(bool(line.text) for page in pages for line in page) - len(lines)
    left_out = {_FURNITURE: furniture, CAPTIONS: captions, HIDDEN: hidden}
    return Document(source, text, pages=starts, left_out=left_out, bold=bold, page_count=len(pages))


def _is_a_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return (
        sum((right - left) * (top - low) for left, low, right, top in boxes) > math.prod(page.get_size()) / 2
    )


def _lines(seen: Sequence[_Glyph], page: pypdfium2.PdfPage, number: int) -> Iterator[Line]:
    """In the order in which they were drawn, which typesetters make the order of reading."""
    height = page.get_height()
    glyphs: list[_Glyph] = []
    for glyph in seen:
        # A denominator is far from its numerator, and near the line that they stand on.
        near = (abs(glyph.base - each.base) <= 0.7 * max(glyph.size, each.size) for each in glyphs[:-5:-1])
        if glyphs and not (next(near) or (glyph.size < _SMALLER * glyphs[0].size and any(near))):
            yield _line(glyphs, number, height)
            glyphs = []
        glyphs.append(glyph)
    if glyphs:
        yield _line(glyphs, number, height)


def _glyphs(page: pypdfium2.PdfPage) -> Iterator[_Glyph]:
    """Those that a reader sees upright. The others are watermarks, stamps and the labels of axes."""
    turn = math.radians(page.get_rotation())
    cos, sin = round(math.cos(turn)), round(math.sin(turn))
    left, low, right, high = page.get_bbox()
    top = max(x * -sin + y * cos for x in (left, right) for y in (low, high))
    matrix, box, space = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ""
    looks: dict[int | None, tuple[bytes, bool]] = {}
    grounds = cache(lambda: list(_grounds(page)))
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            char = chr(pdfium.FPDFText_GetUnicode(text, index))
            if char.isspace():
                # PDFium also breaks a line at a superscript, and only the glyphs' places tell which it was.
                space = space if char in "\r\n" else " "
                continue
            pdfium.FPDFText_GetMatrix(text, index, matrix)
            along, across = matrix.a * cos + matrix.b * sin, matrix.b * cos - matrix.a * sin
            if abs(across) < 0.1 * along:
                pdfium.FPDFText_GetLooseCharBox(text, index, box)
                edges = (box.left * cos + box.bottom * sin, box.right * cos + box.top * sin)
                x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
                # Font and colour change only with the object that draws the text.
                drawn = ctypes.cast(pdfium.FPDFText_GetTextObject(text, index), ctypes.c_void_p).value
                if drawn not in looks:
                    looks[drawn] = _font(text, index), _is_white(pdfium.FPDFText_GetFillColor, text, index)
                font, is_white = looks[drawn]
                areas = grounds() if is_white else [(left, low, right, high)]
                char = char.translate(PRIVATE_SYMBOLS) if b"symbol" in font else char
                yield _Glyph(
                    space + ("-" if char in "\x02\xad\ufffe" else char),
                    min(edges),
                    max(edges),
                    top - (matrix.f * cos - matrix.e * sin),
                    abs(pdfium.FPDFText_GetFontSize(text, index) * (matrix.d * cos - matrix.c * sin)),
                    # By its name, since the weight that a font states is often missing or wrong.
                    b"bold" in font or b"black" in font or b"cmbx" in font,
                    any(a <= x <= c and b <= y <= d for a, b, c, d in areas),
                )
            space = ""


def _font(text: pypdfium2.PdfTextPage, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return name.value.lower()


def _is_white(get_colour: Callable[..., object], *thing: object) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    get_colour(*thing, red, green, blue, alpha)
    return red.value == green.value == blue.value == 255


def _grounds(page: pypdfium2.PdfPage) -> Iterator[tuple[float, ...]]:
    """Where white text would show: on pictures and filled shapes."""
    for each in page.get_objects(max_depth=1):
        if each.type == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPath_GetDrawMode(each, fill := ctypes.c_int(), ctypes.c_int())
            if fill.value and not _is_white(pdfium.FPDFPageObj_GetFillColor, each):
                yield each.get_bounds()
        elif each.type != pdfium.FPDF_PAGEOBJ_TEXT:
            yield each.get_bounds()


def _line(glyphs: list[_Glyph], page: int, height: float) -> Line:
    # Neither a large initial nor a run of small type sets the line's size.
    size = sorted(each.size for each in glyphs)[-3:][0] if len(glyphs) > 3 else glyphs[0].size
    base = median(each.base for each in glyphs)
    text = _text(glyphs, size, base)
    is_bold = all(each.is_bold for each in glyphs)
    bold = tuple(_bold(glyphs, text, size, base)) if any(each.is_bold for each in glyphs) else ()
    return Line(text, page, glyphs[0].left, glyphs[-1].right, base, base / height, size, is_bold, bold)


def _bold(glyphs: list[_Glyph], text: str, size: float, base: float) -> Iterator[Span]:
    """Each run is looked up in its line's text, where spaces and footnote marks have come and gone."""
    end = 0
    for is_bold, run in groupby(glyphs, lambda glyph: glyph.is_bold):
        part = _text(list(run), size, base)
        if part and (start := text.find(part, end)) >= 0:
            end = start + len(part)
            yield from [(start, end)] * is_bold


def _text(glyphs: list[_Glyph], size: float, base: float) -> str:
    def level_of(glyph: _Glyph) -> int:
        is_small = glyph.size < _SMALLER * size
        return is_small * ((glyph.base < base - 0.2 * size) - (glyph.base > base + 0.08 * size))

    runs: list[tuple[str, int]] = []
    right = glyphs[0].left
    for level, group in groupby(glyphs, level_of):
        run, part = list(group), ""
        is_stacked = level < 0 and runs and runs[-1][1] > 0 and run[0].left < right - 0.3 * run[0].size
        for glyph in run:
            part += " " * (glyph.left - right > 0.2 * size and glyph.text[0] != " ") + glyph.text
            right = glyph.right
        # After a letter, they are an index and a power.
        if is_stacked and (runs[-1][0][0] == " " or len(runs) < 2 or not runs[-2][0][-1].isalpha()):
            above, below = runs.pop()[0].strip(), part.strip()
            part, level = f" {above}/{below}" if (above + below).isdecimal() else f" {FORMULA}", 0
        runs.append((part, level))
    text = "".join(on_the_line(runs))
    # PDFium gives a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_LIGATURES)
    return " ".join(text.split())
