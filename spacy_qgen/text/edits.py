"""Replacing parts of a text without losing track of offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Edited:
    """A text after edits that do not overlap. A span that cuts into an edit maps to all of it."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        self._old: list[tuple[int, int]] = []
        self._new: list[tuple[int, int]] = []
        parts = []
        position = length = 0
        for start, end, text in sorted(edits):
            length += start - position
            parts += [source[position:start], text]
            self._old.append((start, end))
            self._new.append((length, length + len(text)))
            position, length = end, length + len(text)
        self.text = "".join([*parts, source[position:]])

    def forward(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the source stands in the edited text."""
        return _carry(start, end, self._old, self._new)

    def back(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the edited text stands in the source."""
        return _carry(start, end, self._new, self._old)


def _carry(
    start: int, end: int, here: list[tuple[int, int]], there: list[tuple[int, int]]
) -> tuple[int, int]:
    first = bisect_right(here, start, key=lambda span: span[0]) - 1
    if first >= 0:
        start = there[first][0] if start < here[first][1] else start - here[first][1] + there[first][1]
    last = bisect_left(here, end, key=lambda span: span[0]) - 1
    if last >= 0:
        end = there[last][1] + max(end - here[last][1], 0)
    return start, end
