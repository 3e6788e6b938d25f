"""CSV output: a row for each question."""

import csv
import sys
from collections.abc import Iterable
from typing import TextIO

from ..reading.csv import FORMULA
from ..reading.document import Result
from ..reading.set_table import GAP, cell_of
from ..reading.spool import Spool
from .listing import printable
from .quiz import Item, items_of

_CHOICES = 4  # columns for options, unless a question has more


def write_csv(results: Iterable[Result], out: TextIO) -> None:
    with Spool[Result]() as spool:
        spool.extend(results)  # the header depends on the longest list of options
        width = max(_CHOICES, max((len(item.question.choices) for item in items_of(spool)), default=0))
        choices = ",".join(f"choice_{n + 1}" for n in range(width))
        if out is not sys.stdout:
            out.write("\ufeff")  # without it, Excel reads the file in the system's code page
        out.write(
            f"id,document,kind,question,answer,{choices},context,page,score,explanation,also_right,evidence\r\n"
        )
        # Quoted, so that a spreadsheet that splits at semicolons finds no formula after one either.
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(_row(item, width) for item in items_of(spool))


def _row(item: Item, width: int) -> list[object]:
    question = item.question
    choices = [*question.choices, *[""] * (width - len(question.choices))]
    texts = (item.key, item.result.id, question.kind, item.stem, item.answer, *choices, item.context)
    page = question.meta.get("page", "")
    quoted = (item.result.text[start:end] for start, end in item.evidence if question.evidence)
    notes = (item.explanation, cell_of(list(map(printable, question.also_right))), GAP.join(quoted))
    numbers = (page if isinstance(page, int) else _cell(page), question.score)
    return [*map(_cell, texts), *numbers, *map(_cell, notes)]


def _cell(value: object) -> str:
    text = printable(value)
    return "'" + text if FORMULA.match(text) else text
