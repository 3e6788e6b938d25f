"""The rows of a question set: our own JSONL or CSV, or the same from anyone else."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby
from pathlib import PurePath
from typing import Any, NamedTuple

import regex

from ..errors import QGenError
from .decoding import read_blocks
from .document import Document
from .jsonl import jsonl_rows
from .rows import Row, from_row
from .set_questions import as_in_text, each_question, fields_of
from .set_table import table_as_set
from .sources import ENDINGS
from .spool import Spool

_FEWEST, _MOST = 2, 8  # options
_FENCE = regex.compile(r"(?m)^```\w*[ \t]*$")


class Rows(NamedTuple):
    rows: Iterator[Row]
    is_table: bool  # each row has one question, and as its text only that question's context


@dataclass(frozen=True)
class SetRow(Document):
    """A text with questions to check. Each has those fields of a `Question` that the set gives."""

    questions: Sequence[Mapping[str, Any]] = ()


def rows_of(name: str) -> Rows:
    ending = PurePath(name).suffix.lower()
    if ENDINGS.get(ending) not in ("jsonl", "csv", "text") and regex.fullmatch(r"\.[a-z]\w*", ending):
        raise QGenError(f"{name}: a question set is JSONL, JSON or CSV, and not a {ending} file.")
    blocks = read_blocks(name)
    start = next(filter(None, blocks), "")
    if _FENCE.match(start.lstrip()):  # as copied from a chat. The lines keep their numbers
        start = _FENCE.sub("", start + "".join(blocks))
    is_table = ENDINGS.get(ending) != "jsonl" and not regex.match(r"\s*(?:[\[{]|$)", start)
    rows = (table_as_set if is_table else jsonl_rows)(chain([start], blocks), name)
    if (first := next(rows, None)) is None:
        raise QGenError(f"{name}: the file has no rows.")
    return Rows(chain([first], rows), is_table)


def document_of(row: Row, is_markdown: bool) -> Document:
    """The row's text as it was first read, or else an error."""
    given = row.fields
    own = {name: given[name] for name in ("id", "_id", "markdown") if name in given}
    text = "" if given.get("text") is None else given["text"]
    document = from_row(replace(row, fields={**own, "text": text}), is_markdown=is_markdown)
    return replace(document, pages=_pairs(given.get("pages")), bold=_pairs(given.get("bold")))


def read_drafts(name: str, kinds: Collection[str], is_markdown: bool = False) -> Spool[Document]:
    """A `SetRow` for each row. One that is malformed, or has a malformed question, holds only its error."""
    rows, is_table = rows_of(name)
    found = (_set_row(row, kinds, is_markdown) for row in rows)
    spool = Spool[Document]()
    spool.extend(_joined(found) if is_table else found)
    return spool


def _pairs(value: Any) -> tuple[tuple[int, int], ...]:
    """Another program may mean something else by the same name."""
    is_ours = isinstance(value, list) and all(
        isinstance(each, list) and list(map(type, each)) == [int, int] for each in value
    )
    return tuple(map(tuple, value)) if is_ours else ()


def _set_row(row: Row, kinds: Collection[str], is_markdown: bool) -> SetRow:
    if (document := document_of(row, is_markdown)).error:
        return SetRow(document.id, error=document.error)
    try:
        questions = list(each_question(row.fields.get("questions"), partial(_draft, kinds=kinds)))
        if questions and not document.text.strip():
            raise QGenError(
                'The text is needed to check the questions: give it as "text", or in CSV as "context".'
            )
        return SetRow(**vars(document), questions=questions)
    except QGenError as error:
        return SetRow(document.id, error=row.error(error))


def _draft(given: Any, kinds: Collection[str]) -> dict[str, Any]:
    own = fields_of(given, kinds, as_in_text)
    if "choices" in own and not _FEWEST <= len(own["choices"]) <= _MOST:
        raise QGenError(f"A question takes {_FEWEST} to {_MOST} choices, not {len(own['choices'])}.")
    return own


def _joined(rows: Iterable[SetRow]) -> Iterator[SetRow]:
    """Neighbours on one text are checked together, so that a repeated question is found."""
    for _, group in groupby(rows, lambda row: (row.id, row.text, row.error)):
        same = list(group)
        yield replace(same[0], questions=[question for row in same for question in row.questions])
