"""What every reader yields, and the result that every exporter takes."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import regex

from ..errors import QGenError
from ..limits import check_length
from ..question import Question, Report
from ..text.locate import Answer, locate_all
from .rows import Row

Id = str | int | float


@dataclass(frozen=True)
class Document:
    """A text to ask about, or the error that stands in its place."""

    id: Id
    text: str = ""
    answers: Sequence[Answer] = ()
    is_markdown: bool = False
    error: str | None = None
    pages: Sequence[tuple[int, int]] = ()  # each offset at which the page changes, and the page from there


@dataclass(frozen=True)
class Result:
    id: Id
    questions: Sequence[Question]
    report: Report
    error: str | None = None
    text: str = ""  # what the questions' offsets point into


def page_at(pages: Sequence[Sequence[int]], offset: int) -> int:
    return pages[max(bisect_right(pages, offset, key=lambda start: start[0]) - 1, 0)][1]


def from_row(row: Row) -> Document:
    given, text, answers = map(row.fields.get, ("id", "text", "answers"))
    has_id = isinstance(given, str | int) or (isinstance(given, float) and math.isfinite(given))
    identifier: Any = given if has_id and given != "" else f"{row.source}:{row.line}"
    try:
        if row.problem:
            raise QGenError(row.problem)
        if given is not None and not has_id:
            raise QGenError(f'"id" must be a string or a number, not {given!r:.40}.')
        if text is None:
            raise QGenError(f'The row has no "text": {dict(row.fields)!r:.60}')
        if not isinstance(text, str):
            raise QGenError(f'"text" must be a string, not {text!r:.40}.')
        check_length(len(text))
        located = locate_all(text, answers)
        if any(regex.search(r"\p{Cs}", each) for each in (text, *(answer["text"] for answer in located))):
            raise QGenError("The text holds half of a surrogate pair, as when an emoji is cut in two.")
        return Document(identifier, text, located)
    except QGenError as error:
        return Document(identifier, error=row.error(error))
