"""From the printed lines of a PDF back to headings and paragraphs, with whole words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import regex

from ..lang.detect import language_of
from ..text.blocks import MARKER
from ..text.hyphens import across_lines, words_in
from ..text.layout import Span

STOP = regex.compile(r"[.!?:…][\"'”’)\]]*$")
BULLET = regex.compile(r"[•·▪◦●■\p{Co}]\s*")  # Word's bullets are private characters of a symbol font
_CAPTION = regex.compile(
    r"(?i)(?:fig(?:ure|\.)|table|plate) ?\d++(?:[.–-]\d+)*+[a-z]?(?: ?[:.|–—-]| (?-i:\p{Lu}))"
)
_HEADING_WORDS = 14


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    base: float  # in points from the page's top
    depth: float  # the same, as a share of the page's height
    size: float
    is_bold: bool
    bold: tuple[Span, ...] = ()  # the parts of its text that are


def body_size(lines: Sequence[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0]


def reflow(lines: Sequence[Line]) -> tuple[str, list[tuple[int, int]], list[Span], int]:
    """The text, the (offset, page) where each page begins, the bold spans, and the captions left out."""
    if not lines:
        return "", [], [], 0
    size = body_size(lines)
    words = words_in(" ".join(line.text for line in lines))
    parts: list[str] = []
    starts: list[tuple[int, int]] = []
    bold: list[Span] = []
    length = 0
    blocks = list(_blocks(lines))
    kept = [block for block in blocks if not _CAPTION.match(block[0].text)]
    for block in _in_reading_order(kept, size):
        texts = [line.text for line in block]
        if bullet := BULLET.match(texts[0]):
            texts[0] = "- " + texts[0][bullet.end() :]
        elif _is_heading(block, size):
            texts[0] = "# " + texts[0]
        for line, text, following in zip(block, texts, [*texts[1:], None], strict=True):
            if not starts or starts[-1][1] != line.page:
                starts.append((length, line.page))
            parts.append(text + "\n\n" if following is None else _joining(text, following, words))
            shift = length + len(text) - len(line.text)  # a marker was added, and a hyphen may be gone
            length += len(parts[-1])
            bold += [(shift + start, min(shift + end, length)) for start, end in line.bold]
    return "".join(parts).rstrip(), starts, bold, len(blocks) - len(kept)


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Lines that stand together in one column."""
    steps = [
        (b.base - a.base) / a.size for a, b in pairwise(lines) if _is_below(a, b) and not STOP.search(a.text)
    ]
    leading = median_low(steps or [1.2])
    block = [lines[0]]
    for line in lines[1:]:
        if not _goes_on(block, line, leading):
            yield block
            block = []
        block.append(line)
    yield block


def _is_below(above: Line, line: Line) -> bool:
    is_alike = abs(line.size - above.size) < 0.06 * above.size
    return is_alike and line.page == above.page and line.base > above.base and line.left < above.right


def _goes_on(block: Sequence[Line], line: Line, leading: float) -> bool:
    above = block[-1]
    if not _is_below(above, line) or line.base - above.base > 1.2 * leading * above.size:
        return False
    if BULLET.match(line.text) or (block[0].is_bold and not line.is_bold and line.text[0].isupper()):
        return False
    # A line that had room for the next word was ended on purpose.
    word = (line.right - line.left) * (len(line.text.split()[0]) + 3) / len(line.text)
    is_short = above.right + word < max(line.right, *(each.right for each in block[-3:]))
    if not STOP.search(above.text):
        return not (is_short and MARKER.match(line.text))
    is_indented = line.left > above.left + line.size / 2 and not BULLET.match(above.text)
    return not (is_short or is_indented or MARKER.match(line.text))


def _in_reading_order(blocks: Sequence[list[Line]], size: float) -> Iterator[list[Line]]:
    """A paragraph that a new column, a caption or a footnote cuts in two is joined."""
    paragraph: list[Line] = []
    notes: list[list[Line]] = []
    for block in blocks:
        if block[0].size < 0.94 * size and not (paragraph and paragraph[-1].size < 0.94 * size):
            notes.append(block)
        elif paragraph and _resumes(paragraph, block, size):
            paragraph += block
        else:
            yield from filter(None, [paragraph, *notes])
            paragraph, notes = block, []
    yield from filter(None, [paragraph, *notes])


def _resumes(paragraph: Sequence[Line], block: Sequence[Line], size: float) -> bool:
    last, first = paragraph[-1], block[0]
    if STOP.search(last.text) or _is_heading(paragraph, size) or _is_heading(block, size):
        return False
    is_new_column = first.page != last.page or first.base < last.base
    return first.text[0].islower() or (is_new_column and len(last.text) > 25 and not BULLET.match(first.text))


def _is_heading(block: Sequence[Line], size: float) -> bool:
    stands_out = all(line.size > 1.1 * size or line.is_bold for line in block)
    is_short = sum(len(line.text.split()) for line in block) <= _HEADING_WORDS
    return stands_out and is_short and not block[-1].text.endswith(".")


def _joining(line: str, following: str, words: set[str]) -> str:
    """The line as it leads into the next."""
    head, tail = regex.search(r"(?r)(\w+)[-‐]$", line), regex.match(r"\w+", following)
    if head and tail:
        return line[:-1] + across_lines(head[1], tail[0], words, language_of(f"{line[-200:]} {following}"))
    return line if line.endswith(("—", "–", "/")) else line + " "
