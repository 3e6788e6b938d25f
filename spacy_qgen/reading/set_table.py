"""A question set as a table, with a row for each question."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import regex

from ..text.locate import find
from .csv import FORMULA, plain_rows
from .rows import Row
from .set_questions import as_in_text

GAP = " … "  # between two quotations in a cell
_OPTION = regex.compile(r"(?:choice|option)s?[ _-]?(?:\d*|[a-z])|[a-h]")  # the name of a column


def table_as_set(blocks: Iterable[str], name: str) -> Iterator[Row]:
    """Each as a row of JSON with one question. One that names no document is on that of the row above."""
    document = name
    for row in plain_rows(blocks, name, ["question"]):
        document = _unguarded(row.fields.get("document", "").strip()) or document
        yield _as_json(row, document)


def cell_of(answers: Sequence[str]) -> str:
    """Between bars, unless that would be read as other answers."""
    cell = " | ".join(answers)
    return cell if _answers(cell) == list(answers) else json.dumps(list(answers), ensure_ascii=False)


def _as_json(row: Row, document: str) -> Row:
    cells = {name.replace(" ", "_"): _unguarded(cell.strip()) for name, cell in row.fields.items()}
    question: dict[str, Any] = {name: cells.get(name) for name in ("id", "kind", "answer", "explanation")}
    question["text"] = cells.get("question")
    options = sorted(filter(_OPTION.fullmatch, cells), key=lambda name: (len(name), name))
    question["choices"] = [cells[name] for name in options]
    question["also_right"] = _answers(cells.get("also_right", ""))
    if page := regex.fullmatch(r"(\d{1,9})(?:[.,]0+)?", cells.get("page", "")):
        question["meta"] = {"page": int(page[1])}
    if regex.fullmatch(r"0(?:[.,]\d+)?|1(?:[.,]0+)?", score := cells.get("score", "")):
        question["score"] = float(score.replace(",", "."))
    text, spans = _quoted(cells.get("context") or cells.get("text") or "", cells.get("evidence", ""))
    question["evidence"] = [{"start": start, "end": end} for start, end in spans]
    return replace(row, fields={"id": document, "text": text, "questions": [question]})


def _quoted(text: str, evidence: str) -> tuple[str, list[tuple[int, int]]]:
    """The text, with any quotation that it lacks at its end, and where each quotation stands."""
    spans = []
    for quotation in filter(None, map(str.strip, evidence.split(GAP))):
        if not (span := find(text, quotation) or find(text, as_in_text(quotation))):
            text += "\n\n" * bool(text) + quotation
            span = len(text) - len(quotation), len(text)
        spans.append(span)
    return text, sorted(spans)


def _answers(cell: str) -> list[Any]:
    with suppress(ValueError, RecursionError):
        if cell.startswith('["'):
            return list(json.loads(cell))
    return [each.strip() for each in cell.split("|") if each.strip()]


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell
