"""Reading the lines of plain text as headings, list items and paragraphs, however they are wrapped."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from ..lang.en.words import AUXILIARIES, MINOR_WORDS
from .marks import CODE, FORMULA
from .tokens import count_words

MARKER = regex.compile(r"(?:\#{1,6}|[-*+•–·▪◦]|\d{1,2}[.)])\s+")
_LINE = regex.compile(r"\S(?:[^\r\n]*\S)?")
_BLANK_LINE = regex.compile(r"(?:\r\n|\r(?!\n)|\n)[^\r\n]*[\r\n]")
_STOP = regex.compile(r"[.!?…。！？؟।۔։።][\"'”’)\]“«»」]*$")
_WIDEST_WRAP = 160  # a longer line was not wrapped: it is a paragraph
_STATES = regex.compile(rf"[,;]$| = |: \p{{Ll}}|{regex.escape(FORMULA)}")  # a clause, formula or definition
_INDENT = regex.compile(r"(?r)[ \t]*")


class Block(NamedTuple):
    start: int
    end: int
    kind: Literal["heading", "item", "prose", "code"]
    depth: int = 0  # of a list item under others, or of a heading by its marks


def find_blocks(text: str) -> Iterator[Block]:
    lines = list(_LINE.finditer(text))
    first = None
    indents: list[int] = []  # of the list items that the next may stand under
    for place, line in enumerate(lines):
        first = first or line
        is_last = place + 1 == len(lines)
        if not is_last and _wraps(first[0], lines, place):
            continue
        start, end = first.start(), line.end()
        if _is_item(first[0]):
            indent = len(_INDENT.match(text, 0, start)[0].expandtabs(4))  # type: ignore[index]
            indents = [*(each for each in indents if each < indent - 1), indent]
            yield Block(start, end, "item", len(indents) - 1)
        elif first is line and line[0] == CODE:
            yield Block(start, end, "code")
        else:
            indents = []
            if first is line and not is_last and _is_heading(line[0]):
                yield Block(start, end, "heading", len(line[0]) - len(line[0].lstrip("#")))
            else:
                yield Block(start, end, "prose")
        first = None


def after_marker(text: str, block: Block) -> int:
    """Where a block's own words start."""
    marker = MARKER.match(text, block.start, block.end)
    return marker.end() if marker else block.start


def _is_item(line: str) -> bool:
    return not line.startswith("#") and MARKER.match(line) is not None


def _is_marked_heading(line: str) -> bool:
    return line.startswith("#") and MARKER.match(line) is not None


def _is_heading(line: str) -> bool:
    if _is_marked_heading(line):
        return True
    if _STOP.search(line) or _STATES.search(line):
        return False
    words = line.split()
    if not any(word.islower() and word not in MINOR_WORDS for word in words):
        return count_words(line) <= 14
    states_a_fact = AUXILIARIES & set(words) or (len(words) > 3 and regex.search(r"\d", line))
    return len(words) <= 6 and not states_a_fact


def _gap(lines: Sequence[regex.Match[str]], place: int) -> str:
    return lines[place].string[lines[place].end() : lines[place + 1].start()]


def _heads_next_line(lines: Sequence[regex.Match[str]], place: int) -> bool:
    """Whether a line is a heading with no blank line under it: wrapping would not leave it so short."""
    if place + 1 == len(lines) or not _is_heading(line := lines[place][0]):
        return False
    following = lines[place + 1][0]
    return _is_item(following) or (following[0].isupper() and len(line) < 0.4 * len(following))


def _wraps(first: str, lines: Sequence[regex.Match[str]], place: int) -> bool:
    """Whether the break after a line is only there to keep lines short. `first` began its block."""
    line, gap, following = lines[place][0], _gap(lines, place), lines[place + 1][0]
    if _BLANK_LINE.search(gap) or _is_marked_heading(line) or _is_marked_heading(following):
        return False
    is_long = 50 <= len(line) <= _WIDEST_WRAP or (first != line and len(line) >= 0.6 * len(first))
    is_full = is_long and not _STOP.search(line) and not line.endswith(":")
    if _is_item(following):
        return is_full and not _is_item(first)  # a wrapped line may happen to begin with "12." or a dash
    if _is_item(first):
        return (
            following[0].islower() or gap[-1] in " \t" or (is_full and not _heads_next_line(lines, place + 1))
        )
    if _STOP.search(line):
        return len(line) <= _WIDEST_WRAP and not _heads_next_line(lines, place + 1)
    return not (first == line and _heads_next_line(lines, place))
