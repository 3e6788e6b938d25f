"""PDF input: the lines of each page, through PDFium."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from statistics import median
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ..errors import QGenError
from ..models.hub import logger
from .document import Document
from .furniture import without_furniture
from .superscripts import raised
from .typesetting import Line, reflow

_SMALLER = 0.85  # of its line's size: a superscript is at most this large
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})


class _Glyph(NamedTuple):
    text: str  # with the space before it, if there is one
    left: float
    right: float
    base: float  # from the page's top
    size: float
    is_bold: bool


def read_pdf(data: bytes, source: str) -> Document:
    pages: list[list[Line]] = []
    scanned = []
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for number, page in enumerate(pdf, 1):
                with closing(page):
                    pages.append(list(_lines(page, number)))
                    if len(pages[-1]) < 3 and _is_a_picture(page):  # a scanner may stamp a line or two
                        scanned.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise QGenError(f"{source}: the PDF is encrypted. Save a copy with no password.") from error
        raise QGenError(f"{source}: this is not a PDF, or it is damaged.") from error
    text, starts = reflow(without_furniture(pages))
    if not text or len(scanned) == len(pages):
        raise QGenError(f"{source}: the PDF has no text, as when it is scanned. Run OCR on it first.")
    if scanned:
        logger.warning(
            f"{source}: {len(scanned)} page(s) are scanned and not read. The first is {scanned[0]}."
        )
    return Document(source, text, pages=starts)


def _is_a_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return (
        sum((right - left) * (top - low) for left, low, right, top in boxes) > math.prod(page.get_size()) / 2
    )


def _lines(page: pypdfium2.PdfPage, number: int) -> Iterator[Line]:
    """In the order in which they were drawn, which typesetters make the order of reading."""
    height = page.get_height()
    glyphs: list[_Glyph] = []
    for glyph in _glyphs(page):
        if glyphs and abs(glyph.base - glyphs[-1].base) > 0.7 * max(glyph.size, glyphs[-1].size):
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
                yield _Glyph(
                    space + ("-" if char in "\x02\xad\ufffe" else char),
                    min(edges),
                    max(edges),
                    top - (matrix.f * cos - matrix.e * sin),
                    abs(pdfium.FPDFText_GetFontSize(text, index) * (matrix.d * cos - matrix.c * sin)),
                    _is_bold(text, index),
                )
            space = ""


def _is_bold(text: pypdfium2.PdfTextPage, index: int) -> bool:
    """By its name, since the weight that a font states is often missing or wrong."""
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return any(part in name.value.lower() for part in (b"bold", b"black", b"cmbx"))


def _line(glyphs: list[_Glyph], page: int, height: float) -> Line:
    # Neither a large initial nor a run of small type sets the line's size.
    size = sorted(each.size for each in glyphs)[-3:][0] if len(glyphs) > 3 else glyphs[0].size
    base = median(each.base for each in glyphs)
    text, right = "", glyphs[0].left
    for is_raised, run in groupby(glyphs, lambda g: g.size < _SMALLER * size and g.base < base - 0.2 * size):
        part = ""
        for glyph in run:
            part += " " * (glyph.left - right > 0.2 * size and glyph.text[0] != " ") + glyph.text
            right = glyph.right
        text += raised(part, text) if is_raised else part
    # PDFium gives a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_LIGATURES)
    is_bold = all(each.is_bold for each in glyphs)
    return Line(" ".join(text.split()), page, glyphs[0].left, right, base, base / height, size, is_bold)
