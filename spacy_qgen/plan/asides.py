"""The parts of a document that state nothing to ask about, whatever a target ranker makes of them."""

from collections.abc import Iterator

from ..lang.en.asides import (
    BACK_MATTER,
    CAPTION,
    NO_STATEMENT,
    POINTER,
    REFERENCE,
    run_in_heading,
)
from ..text.blocks import find_blocks
from ..text.passages import Outline

_CAPTION_CHARS = 400  # a longer block has run on into the text


def find_asides(outline: Outline) -> Iterator[tuple[int, int]]:
    """Headings, captions, references, links, pointers such as "Figure 3", and the text's own questions."""
    text, is_back_matter = outline.text, False
    for start, end, kind in find_blocks(text):
        if kind == "heading":
            is_back_matter = bool(BACK_MATTER.fullmatch(text, start, end))
        is_short = end - start <= _CAPTION_CHARS
        is_labelled = is_short and (CAPTION.match(text, start, end) or REFERENCE.match(text, start, end))
        if kind == "heading" or is_back_matter or is_labelled:
            yield start, end
    for start, end, *_ in outline.sentences:
        if NO_STATEMENT.search(text[start:end]):
            yield start, end
        yield start, start + len(run_in_heading(text[start:end]))
    yield from (pointer.span() for pointer in POINTER.finditer(text))


def mark_asides(outline: Outline) -> bytearray:
    """1 for each character that stands in one."""
    marks = bytearray(len(outline.text))
    for start, end in find_asides(outline):
        marks[start:end] = b"\1" * (end - start)
    return marks
