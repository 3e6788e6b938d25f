"""A row of a JSONL, CSV or Parquet file, and the document that it holds."""

import io
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from ..errors import QGenError
from ..limits import check_length
from ..text.locate import locate_all
from .document import Document


@dataclass(frozen=True)
class Row:
    """The fields, by their names in lower case, or the problem that kept them from being read."""

    source: str
    line: int
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def error(self, problem: object) -> str:
        return f"{self.source}, line {self.line}: {problem}"


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """With their ends. `splitlines` would also split at separators inside a field."""
    return (line for block in blocks for line in io.StringIO(block))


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
