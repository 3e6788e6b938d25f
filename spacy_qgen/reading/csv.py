"""CSV and TSV input."""

import ast
import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ..errors import QGenError
from .rows import Row, lines_of

_HEADER_WITHIN = 30  # lines: exports put titles and dates above the table


def table_rows(blocks: Iterable[str], source: str, wanted: Sequence[str] = ("text",)) -> Iterator[Row]:
    """The rows under the header, which is known by having one of the `wanted` columns."""
    lines = lines_of(blocks)
    head = list(islice(lines, _HEADER_WITHIN))
    top, delimiter, names = _find_header(head, source, wanted)
    csv.field_size_limit(2**31 - 1)
    unread = deque(head[top + 1 :])
    number = top + 2
    taken: list[str] = []  # the lines of the row in hand

    def feed() -> Iterator[str]:
        while line := (unread.popleft() if unread else next(lines, "")):
            taken.append(line)
            yield line

    while True:
        try:
            # Strict, because otherwise a quote that is never closed silently swallows the rows after it.
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                if any(cell.strip() for cell in cells):
                    yield _row(names, cells, source, number)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if delimiter == "\t" and taken[0].count('"') % 2 == 0:  # plain TSV gives quotes no meaning
                yield _row(names, taken[0].rstrip("\n").split("\t"), source, number)
            else:
                problem = f"A quotation mark is not closed, or not doubled inside a field ({error})."
                yield Row(source, number, problem=problem)
            unread.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _find_header(lines: list[str], source: str, wanted: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line, its delimiter, and the column names."""
    found = []
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if set(wanted) & set(names):
                found.append((number, delimiter, names))
    if not found:
        first = lines[0].strip() if lines else ""
        raise QGenError(
            f'{source}: no header row has a column named "{wanted[0]}". The first line is {first!r:.60}.'
        )
    # A title or a row of group names may say "Text" too, but the header has more of the known columns.
    near = [each for each in found if each[0] <= found[0][0] + 2]
    number, delimiter, names = max(
        near, key=lambda each: len({"id", "answers", "answer", "question"} & set(each[2]))
    )
    for name in wanted:
        if names.count(name) > 1:
            raise QGenError(f'{source}: two columns are named "{name}". Rename one.')
    return number, delimiter, names


def _row(names: list[str], cells: list[str], source: str, line: int) -> Row:
    if any(cell.strip() for cell in cells[len(names) :]):
        return Row(
            source, line, problem="The row has more fields than the header: put quotes around its text."
        )
    row: dict[str, Any] = dict(zip(names, cells, strict=False))
    row["id"] = row.get("id", "").strip()
    row["answers"] = _answers(row.get("answers", row.get("answer", "")).strip())
    if "wrong_answers" in row:
        row["wrong_answers"] = _answers(row["wrong_answers"].strip())
    return Row(source, line, row)


def _answers(cell: str) -> list[Any]:
    """A list as JSON or pandas writes it, or answers between bars."""
    if cell.startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError):
                return list(parse(cell))
    return [answer.strip() for answer in cell.split("|") if answer.strip()]
