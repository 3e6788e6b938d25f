"""CSV output: a row for each question."""

import csv
import sys
from collections.abc import Iterable
from typing import TextIO

import regex

from ..reading.document import Result
from .listing import printable
from .quiz import Item, items_of

_CHOICES = 4
_COLUMNS = (
    "id", "document", "kind", "question", "answer", *(f"choice_{n + 1}" for n in range(_CHOICES)),
    "context", "page", "score",
)  # fmt: skip
_FORMULA = regex.compile(r"(?![-+][\d.,]+$)[-+=@＝＋－＠]")  # a number with a sign is none


def write_csv(results: Iterable[Result], out: TextIO) -> None:
    if out is not sys.stdout:
        out.write("\ufeff")  # without it, Excel reads the file in the system's code page
    # Quoted, so that a spreadsheet that splits at semicolons finds no formula after one either.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    out.write(",".join(_COLUMNS) + "\r\n")
    writer.writerows(_row(item) for item in items_of(results))


def _row(item: Item) -> list[object]:
    question = item.question
    choices = [*question.choices, *[""] * (_CHOICES - len(question.choices))]
    texts = (item.key, item.result.id, question.kind, item.stem, item.answer, *choices, item.context)
    return [*map(_cell, texts), question.meta.get("page", ""), question.score]


def _cell(value: object) -> str:
    text = printable(value)
    return "'" + text if _FORMULA.match(text) else text
