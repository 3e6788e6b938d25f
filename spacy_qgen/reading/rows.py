"""A row of a JSONL, CSV or Parquet file, and the document that it holds."""

import io
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import regex

from ..errors import QGenError
from ..limits import MAX_CHARS, check_length
from ..text.locate import Answer, locate_all
from .document import Document

logger = logging.getLogger("spacy_qgen")

FIELDS = ("id", "_id", "text", "answers", "answer", "markdown")
MAX_ROW = 7 * MAX_CHARS  # JSON may spell a character with six, and a row has other fields
TOO_LONG = f"The row is too long: the limit for a document is {MAX_CHARS:,} characters. Split it."
_SHAPE = 'Give each document its own row, as in [{"text": "..."}, {"text": "..."}].'
_HALF = regex.compile(r"\p{Cs}")
_YES, _NO = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")


@dataclass(frozen=True)
class Row:
    """The fields, by their names in lower case, or the problem that kept them from being read."""

    source: str
    line: int
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None
    unit: str = "line"  # or "row", where rows are counted since they do not each have a line
    names: Sequence[str] = ()  # of the fields, as the file spells them

    def error(self, problem: object) -> str:
        return f"{self.source}, {self.unit} {self.line}: {problem}"


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """With their ends. `TOO_LONG` stands in for a line that no row can fill, which is never held whole."""
    parts, length = [], 0
    # `splitlines` would also split at separators inside a field.
    for part in (part for block in blocks for part in io.StringIO(block)):
        length += len(part)
        if length <= MAX_ROW:
            parts.append(part)
        if part.endswith("\n"):
            yield "".join(parts) if length <= MAX_ROW else TOO_LONG
            parts, length = [], 0
    if length:
        yield "".join(parts) if length <= MAX_ROW else TOO_LONG


def from_row(row: Row, *, is_markdown: bool = False) -> Document:
    """`is_markdown` holds for a row that does not say."""
    given, text = map(row.fields.get, ("id", "text"))
    ids = (each for each in (given, row.fields.get("_id")) if _is_id(each) and each != "")
    identifier: Any = next(ids, f"{row.source}:{row.line}")
    try:
        if row.problem:
            raise QGenError(row.problem)
        if given is not None and not _is_id(given):
            raise QGenError(f'"id" must be a string or a number, not {given!r:.40}.')
        if not isinstance(text, str):
            others = (value for name, value in row.fields.items() if name not in FIELDS)
            hint = f" {_SHAPE}" if any(isinstance(each, list | dict) for each in (text, *others)) else ""
            if text is None:
                raise QGenError(f'The row has no "text": {dict(row.fields)!r:.60}.{hint}')
            raise QGenError(f'"text" must be a string, not {text!r:.40}.{hint}')
        check_length(len(text))
        check_whole(text)
        said = str(row.fields.get("markdown")).strip().lower()
        return Document(
            identifier, text, _answers(text, row), said in _YES or (is_markdown and said not in _NO)
        )
    except QGenError as error:
        return Document(identifier, error=row.error(error))


def with_columns(row: Row, *, is_markdown: bool = False) -> Document:
    """A row that is passed on whole. Its answers are then a column like any other."""
    own = {name: row.fields[name] for name in ("id", "_id", "text", "markdown") if name in row.fields}
    document = from_row(replace(row, fields=own if "text" in own else row.fields), is_markdown=is_markdown)
    used = {"text", "id" if "id" in own else "_id"}
    if str(own.get("markdown")).strip().lower() in (*_YES, *_NO):
        used.add("markdown")
    names = (name for name in row.names if name and name.strip().lower() not in used)
    return replace(
        document, columns={name: row.fields.get(name, row.fields.get(name.lower())) for name in names}
    )


def _is_id(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _answers(text: str, row: Row) -> list[Answer]:
    if answers := _located(text, row.fields.get("answers")):
        return answers
    try:
        return _located(text, row.fields.get("answer"))
    except QGenError:  # data sets use this name for other things too, such as true or false
        _warn_once(f'{row.source}: "answer" is ignored in rows where it is no text, or has a wrong start.')
        return []


def _located(text: str, given: Any) -> list[Answer]:
    answers = [answer for answer in locate_all(text, given) if answer["text"].strip()]
    check_whole("".join(answer["text"] for answer in answers))
    return answers


def check_whole(text: str) -> None:
    if _HALF.search(text):
        raise QGenError("The text holds half of a surrogate pair, as when an emoji is cut in two.")


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    logger.warning(message)
