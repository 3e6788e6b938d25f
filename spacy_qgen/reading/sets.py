"""A question set: our own JSONL or CSV, or the same from anyone else."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, groupby
from pathlib import PurePath
from typing import Any

import regex

from ..errors import QGenError
from ..question import Question
from ..text.cleaning import denoise
from ..text.edits import Edited
from .csv import FORMULA, plain_rows
from .decoding import read_blocks
from .document import Document
from .jsonl import jsonl_rows
from .rows import Row, check_whole, from_row
from .sources import ENDINGS
from .spool import Spool

_FEWEST, _MOST = 2, 8  # options
_FIELDS = {each.name for each in fields(Question)}
_ALIASES = {"question": "text", "options": "choices"}
_OPTION = regex.compile(r"(?:choice|option)s?[ _-]?(?:\d*|[a-z])|[a-h]")  # the name of a column
_FENCE = regex.compile(r"(?m)^```\w*[ \t]*$")
_SHAPE = '{"text": "...", "answer": "..."}'


@dataclass(frozen=True)
class SetRow(Document):
    """A text with its questions. Each has those fields of a `Question` that the set gives."""

    questions: Sequence[Mapping[str, Any]] = ()


def read_set(name: str, kinds: Collection[str], is_markdown: bool = False) -> Spool[Document]:
    """A `SetRow` for each row. One that is malformed, or has a malformed question, holds only its error."""
    ending = PurePath(name).suffix.lower()
    if ENDINGS.get(ending) not in ("jsonl", "csv", "text") and regex.fullmatch(r"\.[a-z]\w*", ending):
        raise QGenError(f"{name}: a question set is JSONL, JSON or CSV, and not a {ending} file.")
    blocks = read_blocks(name)
    start = next(filter(None, blocks), "")
    if _FENCE.match(start.lstrip()):  # as copied from a chat. The lines keep their numbers
        start = _FENCE.sub("", start + "".join(blocks))
    blocks = chain([start], blocks)
    rows = Spool[Document]()
    if ENDINGS.get(ending) == "jsonl" or regex.match(r"\s*(?:[\[{]|$)", start):
        rows.extend(_set_row(row, kinds, is_markdown) for row in jsonl_rows(blocks, name))
    else:
        table = map(_as_json, plain_rows(blocks, name, ["question"]))
        rows.extend(_joined(_set_row(row, kinds, is_markdown) for row in table))
    if not len(rows):
        raise QGenError(f"{name}: the file has no rows.")
    return rows


def _set_row(row: Row, kinds: Collection[str], is_markdown: bool) -> SetRow:
    given = row.fields
    # The set that we write of a Markdown file has the file's own text, under the file's name.
    is_markdown |= (
        "report" in given and ENDINGS.get(PurePath(str(given.get("id"))).suffix.lower()) == "markdown"
    )
    own = {name: given[name] for name in ("id", "_id", "markdown") if name in given}
    text = "" if given.get("text") is None else given["text"]
    document = from_row(replace(row, fields={**own, "text": text}), is_markdown=is_markdown)
    if document.error:
        return SetRow(document.id, error=document.error)
    try:
        if not isinstance(questions := given.get("questions"), list):
            raise QGenError(f'The row needs "questions", as a list such as [{_SHAPE}].')
        if questions and not document.text.strip():
            raise QGenError(
                'The text is needed to check the questions: give it as "text", or in CSV as "context".'
            )
        return SetRow(**vars(document), questions=list(_questions(questions, kinds)))
    except QGenError as error:
        return SetRow(document.id, error=row.error(error))


def _questions(questions: Sequence[Any], kinds: Collection[str]) -> Iterator[dict[str, Any]]:
    for number, question in enumerate(questions, 1):
        try:
            yield _question(question, kinds)
        except QGenError as error:
            raise QGenError(f"Question {number}: " * (len(questions) > 1) + str(error)) from None


def _question(given: Any, kinds: Collection[str]) -> dict[str, Any]:
    if not isinstance(given := {"text": given} if isinstance(given, str) else given, dict):
        raise QGenError(f"Expected a question such as {_SHAPE}, not {given!r:.40}.")
    named = {name.strip().lower(): value for name, value in given.items() if value is not None}
    named = {new: named[old] for old, new in _ALIASES.items() if old in named} | named
    own = {name: value for name, value in named.items() if name in _FIELDS}
    for name in own.keys() & {"text", "answer", "kind", "id", "explanation"}:
        own[name] = _text(name, own[name])
    for name in own.keys() & {"choices", "also_right"}:
        if not isinstance(own[name], list):
            raise QGenError(f'"{name}" must be a list of strings, not {own[name]!r:.40}.')
        own[name] = [text for each in own[name] if (text := _text(name, "" if each is None else each))]
    own = {name: value for name, value in own.items() if value not in ("", [])}
    if "text" not in own:
        raise QGenError('The question is missing: give it as "text", or in CSV as "question".')
    if not isinstance(own.get("meta", {}), dict):
        raise QGenError(f'"meta" must be an object, not {own["meta"]!r:.40}.')
    if "choices" in own and not _FEWEST <= len(own["choices"]) <= _MOST:
        raise QGenError(f"A question takes {_FEWEST} to {_MOST} choices, not {len(own['choices'])}.")
    if "kind" in own:
        own["kind"] = regex.sub(r"\W+", "_", kind := own["kind"].lower())
        if own["kind"] not in kinds:
            raise QGenError(f"Unknown kind {kind!r:.40}: choose from {', '.join(kinds)}, or leave it out.")
    if "answer" in own:
        own["answer"] = _key(own["answer"], own.get("choices", ()))
    return own


def _text(name: str, value: Any) -> str:
    """Spelled as the clean text is. A year or a truth value may come without quotes."""
    if not isinstance(value, str | int | float):
        raise QGenError(f'"{name}" must hold text, not {value!r:.40}.')
    check_whole(text := str(value))
    return " ".join(Edited(text, denoise(text)).text.split())


def _key(answer: str, choices: Sequence[str]) -> str:
    """People also key an option by its letter, and a spreadsheet writes TRUE."""
    if answer in choices:
        return answer
    meanings = {"true": "true", "false": "false"}
    if not any(len(each) == 1 for each in choices if each.isalpha()):  # among letters, a letter is no label
        meanings |= {chr(ord("a") + place): each for place, each in enumerate(choices)}
    return (meanings | {each.casefold(): each for each in choices}).get(answer.casefold(), answer)


def _as_json(row: Row) -> Row:
    """A table has a row for each question."""
    cells = {name: _unguarded(cell.strip()) for name, cell in row.fields.items()}
    question: dict[str, Any] = {name: cells.get(name) for name in ("id", "kind", "answer", "explanation")}
    question["text"] = cells.get("question")
    question["choices"] = [cells[name] for name in sorted(cells) if _OPTION.fullmatch(name)]
    if page := regex.fullmatch(r"(\d{1,9})(?:[.,]0+)?", cells.get("page", "")):
        question["meta"] = {"page": int(page[1])}
    text = cells.get("context") or cells.get("text")
    return replace(
        row, fields={"id": cells.get("document") or row.source, "text": text, "questions": [question]}
    )


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _joined(rows: Iterable[SetRow]) -> Iterator[SetRow]:
    """Neighbours on one text are checked together, so that a repeated question is found."""
    for _, group in groupby(rows, lambda row: (row.id, row.text, row.error)):
        same = list(group)
        yield replace(same[0], questions=[question for row in same for question in row.questions])
