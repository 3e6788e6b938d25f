"""Keeping a range of a document's pages."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import regex

from ..errors import QGenError
from ..text.layout import Span
from ..text.sentences import split
from .document import Document, page_at
from .typesetting import STOP

_RANGE = regex.compile(r"\s*(?P<first>\d{1,9})\s*(?:(?P<dash>[-‐‑–—−])\s*(?P<last>\d{1,9})?\s*)?")
_LINE = regex.compile(r".*\n*")


class PagesError(QGenError):
    """The fault of the range, not of a file, so it ends the run."""


class Pages:
    """Page numbers as people type them: "3", "3-7", "12-" or "3,5-9"."""

    def __init__(self, typed: str) -> None:
        self._typed = " ".join(typed.split())
        self._ranges: list[tuple[int, float]] = []
        for part in typed.split(","):
            if not (found := _RANGE.fullmatch(part)):
                raise PagesError(f"{typed!r} is no range of pages: write it as 3, 3-7, 12- or 3,5-9.")
            first = int(found["first"])
            last = int(found["last"]) if found["last"] else math.inf if found["dash"] else first
            if not first:
                raise PagesError("There is no page 0: the first page of a file is 1.")
            if last < first:
                raise PagesError(f"The pages {first}-{last} run backward: put the lower number first.")
            self._ranges.append((first, last))

    def __contains__(self, page: int) -> bool:
        return any(first <= page <= last for first, last in self._ranges)

    def of(self, document: Document) -> Document:
        """The document with only the sentences that stand wholly on these pages."""
        if (start := max(first for first, _ in self._ranges)) > document.page_count:
            raise PagesError(
                f"{document.id}: there is no page {start}. It has {document.page_count} page(s)."
            )
        text = ""
        pages: list[tuple[int, int]] = []
        bold: list[Span] = []
        for start, end in self._stretches(document):
            text += "\n\n" * bool(text)
            shift = len(text) - start
            pages.append((len(text), page_at(document.pages, start)))
            pages += [(offset + shift, page) for offset, page in document.pages if start < offset < end]
            bold += [(a + shift, b + shift) for a, b in document.bold if start <= a and b <= end]
            text += document.text[start:end].rstrip()
        if not text:
            raise PagesError(f"{document.id}: no whole sentence can be read on page(s) {self._typed}.")
        return replace(document, text=text, pages=pages, bold=bold)

    def _stretches(self, document: Document) -> Iterator[Span]:
        """A page may have several, since its footnotes follow a paragraph that ends on the next."""
        turns = pairwise([*document.pages, (len(document.text), 0)])
        parts = [(start, end, page in self) for (start, page), (end, _) in turns]
        for is_kept, group in groupby(parts, lambda part: part[2]):
            if is_kept:
                run = list(group)
                start, end = _around(document.text, run[0][0])[1], _around(document.text, run[-1][1])[0]
                yield from [(start, end)] * (start < end)


def _around(text: str, offset: int) -> Span:
    """The nearest places, before and after, where a sentence starts. Each paragraph is one line."""
    line = next(_LINE.finditer(text, text.rfind("\n", 0, offset) + 1))
    sentences = pairwise(split(line[0]))
    # The splitter also cuts a very long sentence, where it has no stop.
    inside = (line.start() + b.start for a, b in sentences if STOP.search(line[0][a.start : a.end]))
    cuts = [line.start(), *inside, line.end()]
    return max(cut for cut in cuts if cut <= offset), min(cut for cut in cuts if cut >= offset)
