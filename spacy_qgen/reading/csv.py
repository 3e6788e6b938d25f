"""CSV and TSV input."""

import ast
import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import regex

from ..errors import QGenError
from .rows import FIELDS, MAX_ROW, TOO_LONG, Row, lines_of

# What a spreadsheet would take for a formula. A number with a sign is none.
FORMULA = regex.compile(r"(?![-+][\d.,]+$)[-+=@＝＋－＠]")
_HEADER_WITHIN = 30  # lines: exports put titles and dates above the table
_LISTS = ("answers", "answer", "wrong_answers")
_CUT = "The row has more fields than the header, or its text runs into the next: put quotes around its text."
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(*SKIP)(*FAIL)"""  # passes over a quoted answer


def table_rows(blocks: Iterable[str], source: str, wanted: Sequence[str] = ("text",)) -> Iterator[Row]:
    """`plain_rows`, with each cell of answers read as a list."""
    for row in plain_rows(blocks, source, wanted):
        lists = {name: _answers(row.fields[name].strip()) for name in _LISTS if name in row.fields}
        yield replace(row, fields={**row.fields, **lists})


def plain_rows(blocks: Iterable[str], source: str, wanted: Sequence[str] = ("text",)) -> Iterator[Row]:
    """The rows under the header, which is known by having one of the `wanted` columns."""
    lines = lines_of(blocks)
    head = list(islice(lines, _HEADER_WITHIN))
    top, delimiter, names = _find_header(head, source, wanted)
    csv.field_size_limit(MAX_ROW)
    spelled = _header_cells(head[top], delimiter)
    is_tight = f"{delimiter} " not in head[top]
    unread = deque(head[top + 1 :])
    number = top + 2
    taken: list[str] = []  # the lines of the row in hand

    def feed() -> Iterator[str]:
        while line := (unread.popleft() if unread else next(lines, "")):
            taken.append(line)
            if line is TOO_LONG:
                raise csv.Error("a line is too long")
            yield line

    while True:
        try:
            # Strict, because otherwise a quote that is never closed silently swallows the rows after it.
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                raw = "".join(taken)
                if _are_rows(taken, delimiter, range(len(cells), len(names) + 1)) and raw.count('"') == 2:
                    raise csv.Error("it would take in the rows below")
                if any(cell.strip() for cell in cells):
                    is_cut = _is_cut(names, cells, wanted, raw, delimiter, is_tight)
                    yield (
                        Row(source, number, problem=_CUT) if is_cut else _row(spelled, cells, source, number)
                    )
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            is_plain = taken[0].count('"') % 2 == 0 or _are_rows(taken[:2], "\t", [len(names)])
            if taken[0] is TOO_LONG:
                yield Row(source, number, problem=TOO_LONG)
            elif delimiter == "\t" and is_plain:  # plain TSV gives quotes no meaning
                yield _row(spelled, taken[0].rstrip("\n").split("\t"), source, number)
            else:
                problem = f"A quotation mark is not closed, or not doubled inside a field ({error})."
                yield Row(source, number, problem=problem)
            unread.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _are_rows(lines: list[str], delimiter: str, widths: Sequence[int]) -> bool:
    """Whether each line would be a row by itself, so that a quote which joins them is a stray one."""
    # Prose has a space or a line end after its commas, has them in 1,000, and has tabs in indents and lists.
    prose = r"^(?:\w+[.)]|\W)?\t+" if delimiter == "\t" else r"[,;|] |(?<=\d),(?=\d{3}\b)"
    bare = (regex.sub(prose, "", line.rstrip("\n")) for line in lines if line.strip())
    return len(lines) > 1 and all(
        delimiter in line[:-1] and line.count(delimiter) + 1 in widths for line in bare
    )


def _is_cut(
    names: list[str], cells: list[str], wanted: Sequence[str], raw: str, delimiter: str, is_tight: bool
) -> bool:
    """Whether the text seems to go on in the next column. Any one sign of that may be chance."""
    at = next(names.index(name) for name in wanted if name in names)
    if delimiter == "\t" or at + 1 >= min(len(names), len(cells)) or not cells[at + 1].strip():
        return False
    _, unquoted, rest = f"{delimiter}{raw}".partition(f"{delimiter}{cells[at]}{delimiter}")
    signs = not cells[at].endswith((".", "!", "?")), not names[at + 1], is_tight and rest.startswith(" ")
    return bool(unquoted) and sum(signs) > 1


def _find_header(lines: list[str], source: str, wanted: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line, its delimiter, and the column names."""
    found = []
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            names = [cell.lower() for cell in _header_cells(line, delimiter)]
            if set(wanted) & set(names):
                found.append((number, delimiter, names))
    if not found:
        first = lines[0].strip() if lines else ""
        raise QGenError(
            f'{source}: no header row has a column named "{wanted[0]}". The first line is {first!r:.60}.'
        )
    # A title or a row of group names may say "Text" too, but the header has more of the known columns.
    near = [each for each in found if each[0] <= found[0][0] + 2]
    number, delimiter, names = max(near, key=lambda each: len({*FIELDS, "question"} & set(each[2])))
    for name in wanted:
        if names.count(name) > 1:
            raise QGenError(f'{source}: two columns are named "{name}". Rename one.')
    return number, delimiter, names


def _header_cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _row(names: list[str], cells: list[str], source: str, line: int) -> Row:
    if any(cell.strip() for cell in cells[len(names) :]):
        return Row(source, line, problem=_CUT)
    row: dict[str, Any] = dict(zip(map(str.lower, names), cells, strict=False))
    row |= {name: row[name].strip() for name in ("id", "_id") if name in row}
    return Row(source, line, row, names=names)


def _answers(cell: str) -> Any:
    """A list or SQuAD's object as JSON, Python or NumPy writes it, or answers between bars."""
    if regex.match(r"""\[|\{\s*["']""", cell):
        # NumPy writes array(['a', 'b'], dtype=object), and ['a' 'b'], which Python would read as ['ab'].
        python = regex.sub(rf"{_STRING}|array|np\.\w+|,\s*dtype=[^)]*", "", cell)
        python = regex.sub(rf"""{_STRING}|(?<=['"\d.}}])\s+(?=['"\d{{-])""", ",", python)
        for parse, written in ((json.loads, cell), (ast.literal_eval, python)):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(value) if isinstance(value := parse(written), tuple) else value
    return [answer.strip() for answer in cell.split("|") if answer.strip()]
