"""Leaving out what a printed page has besides its text: running heads, page numbers and the contents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

import regex

from .typesetting import BULLET, STOP, Line, body_size

_MARGIN = 0.15  # of the page's height, at the top and at the bottom
_EDGE = 0.08  # no text stands this far out
_MOST_LINES = 3  # of a head or a foot
_NUMBER = regex.compile(r"(?i)\W*(?:p(?:age|\.) ?)?(?:\d+|[ivx]{1,6})(?: ?(?:/|of) ?\d+)?\W*")
_LEADER = regex.compile(r"(?:[.·] ?){5,}\w+(?:, \d+)*$")  # of the contents, or an index
_IMPRINT = regex.compile(r"(?i)©|\bcopyright\W+(?:c\W+)?\d|all rights reserved|^\d+ [|•·] | [|•·] \d+$")
_ADDRESS = regex.compile(r"(?i)https?://|www\.|\bpage \d")


def without_furniture(pages: Sequence[Sequence[Line]]) -> list[Line]:
    lines = [line for page in pages for line in page if line.text]
    if not lines:
        return []
    size = body_size(lines)
    margins = [group for page in pages for group in _margins(page)]
    found_on = defaultdict(set)
    for line in (line for group in margins for line in group):
        found_on[_pattern(line)].add(line.page)

    full = 0.7 * median(len(line.text) for line in lines)

    def is_furniture(line: Line, group: Sequence[Line]) -> bool:
        is_full = line.size > 0.94 * size and len(line.text) >= full
        is_imprint = _IMPRINT.search(line.text) or (_ADDRESS.search(line.text) and not is_full)
        if len(found_on[_pattern(line)]) > 1 or _NUMBER.fullmatch(line.text) or is_imprint:
            return line.size < 1.3 * size  # "Chapter 2" is a heading, though "Chapter 1" stood in its place
        if not _EDGE < line.depth < 1 - _EDGE and (
            _ADDRESS.search(line.text) or any(_NUMBER.fullmatch(each.text) for each in group)
        ):
            return True
        # A head that changes from page to page stands alone, and is neither a heading nor a line of the text.
        is_heading = line.size > 1.05 * size or line.is_bold
        is_text = is_full or STOP.search(line.text) or BULLET.match(line.text)
        return group[-1].base - group[0].base < size and not (is_heading or is_text)

    furniture = {line for group in margins for line in group if is_furniture(line, group)}
    return [line for line in lines if line not in furniture and not _LEADER.search(line.text)]


def _margins(page: Sequence[Line]) -> Iterator[list[Line]]:
    """The few lines at the top, and those at the bottom, that a gap sets apart from the rest."""
    lines = sorted(page, key=lambda line: line.base)
    for edge in (lines, lines[::-1]):
        for count, line in enumerate(edge[:_MOST_LINES], 1):
            if _MARGIN < line.depth < 1 - _MARGIN and not _NUMBER.fullmatch(line.text):
                break
            if count < len(edge) and abs(edge[count].base - line.base) > 2 * line.size:
                yield sorted(edge[:count], key=lambda line: line.base)
                break


def _pattern(line: Line) -> str:
    """What a running head keeps from page to page. Sentences that differ in their numbers are not one."""
    is_sentence = STOP.search(line.text) and _EDGE < line.depth < 1 - _EDGE
    return regex.sub(r"\W+" if is_sentence else r"[\d\W]+", "", line.text.lower())
