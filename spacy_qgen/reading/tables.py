"""A table as one line for each row, in which each cell has its column's heading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

import regex
from bs4 import Tag

from ..lang.en.words import is_english, is_proper
from .incidental import HEADINGS
from .lines import Line, Piece, joined, text_of

_LONGEST_CELL = 400  # a table with a longer cell and no headings lays out a page
_WIDEST = 100  # columns that one cell may span
_NUMBER = regex.compile(r"\W*\d.*")
_NO_BOX = regex.compile(r"display\s*:\s*none")
_YEAR = regex.compile(r"(?:1\d|20)\d\d(?:\W+\d+)?")


@dataclass(frozen=True, eq=False)
class _Cell:
    """A merged cell is the same object in each of its places."""

    line: Line
    is_heading: bool = False

    @property
    def text(self) -> str:
        return text_of(self.line)


_EMPTY = _Cell([], True)
_Row = list[_Cell]


def holds_data(table: Tag) -> bool:
    if table.get("role") == "presentation" or table.find(["table", "pre", "h1", "h2"]):
        return False
    if not any(len(_cells(row)) > 1 for row in table.find_all("tr")):
        return False
    if table.find(["th", "thead"]) or _is_bold_row(table.find("tr")):
        return True
    return all(len(cell.get_text()) <= _LONGEST_CELL and not cell.find(HEADINGS) for cell in table("td"))


def rows_of(rows: Sequence[Tag], read: Callable[[Tag], Line]) -> Iterator[Line]:
    """As in "Farm: Oakhill; Animal: Goats; Head: 35". A row that spans the table heads those below it."""
    grid = [row for row in _grid(rows, read) if any(cell.line for cell in row)]
    titles = [row[0].text for row in takewhile(_is_one_cell, grid[:-1])]
    count = _heading_rows(grid[len(titles) :])
    if not count and sum(map(_is_one_cell, grid)) > len(titles):
        titles = titles[:-1]  # it heads only the first group of rows
    names, body = _names(grid[len(titles) : len(titles) + count]), grid[len(titles) + count :]
    group, above, repeats = "", _EMPTY, bool(count) and _repeats_above(body)
    for place, row in enumerate(body, 1):
        if _is_one_cell(row) and place < len(body) and len(row[0].text) < _LONGEST_CELL / 4:
            group, above = row[0].text, _EMPTY
        elif count and place < len(body) and all(cell.is_heading and cell.line for cell in row):
            names = _names([row])
        else:
            is_total = any(regex.match(r"(?i)(?:grand |sub-?)?total|sum\b", cell.text) for cell in row)
            above = row[0] if row[0].line or is_total or not repeats else above
            cells = _named([above, *row[1:]], names) if count and not _is_one_cell(row) else [_unnamed(row)]
            yield joined([*([Piece(label)] for label in (*titles, group) if label), *cells], "; ")


def _names(head: Sequence[_Row]) -> list[str]:
    columns = map(dict.fromkeys, zip(*head, strict=True))
    return [" ".join(cell.text.rstrip(":") for cell in column if cell.line) for column in columns]


def _repeats_above(body: Sequence[_Row]) -> bool:
    """Whether a blank first cell stands for a merged one: each name heads its own group, as no tick does."""
    labels = [row[0].text for row in body if row[0].line]
    return len(set(labels)) == len(labels) > 1 and all(regex.search(r"\w\w", each) for each in labels)


def _cells(row: Tag) -> list[Tag]:
    """A tag that is left open in one cell takes in those after it."""
    own = (cell for cell in row.find_all(["td", "th"]) if cell.find_parent("tr") is row)
    return [cell for cell in own if not (cell.has_attr("hidden") or _NO_BOX.search(str(cell.get("style"))))]


def _is_bold_row(row: Tag | None) -> bool:
    words = (each for each in row.find_all(string=True) if each.strip()) if row else ()
    nearest = (each.find_parent(["b", "strong", "td"]) for each in words if each.find_parent("tr") is row)
    return row is not None and all(each and each.name != "td" for each in nearest)


def _span(cell: Tag, name: str, most: int) -> int:
    given = regex.match(r"\s*(\d{1,6})", str(cell.get(name, "")))
    return min(int(given[1]) or (most if name == "rowspan" else 1), most) if given else 1


def _grid(rows: Sequence[Tag], read: Callable[[Tag], Line]) -> list[_Row]:
    grid: list[dict[int, _Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        is_heading = bool(row.parent and row.parent.name == "thead") or (not top and _is_bold_row(row))
        left = 0
        for tag in _cells(row):
            while left in grid[top]:
                left += 1
            line, heads = read(tag), is_heading or tag.name == "th"
            line = [piece._replace(is_bold=False) for piece in line] if heads else line  # it marks no term
            cell, width = _Cell(line, heads), _span(tag, "colspan", _WIDEST)
            for covered in grid[top : top + _span(tag, "rowspan", len(rows))]:
                covered.update(dict.fromkeys(range(left, left + width), cell))
    columns = range(max((max(row, default=-1) for row in grid), default=-1) + 1)
    return [[row.get(column, _EMPTY) for column in columns] for row in grid]


def _is_one_cell(row: _Row) -> bool:
    return len(row) > 1 and row[0] is row[1] and {*row} <= {row[0], _EMPTY}


def _heading_rows(grid: Sequence[_Row]) -> int:
    """Where none is marked, the first row heads its columns unless it looks like the others."""
    if len(grid) < 2:
        return 0
    count = len(list(takewhile(lambda row: all(c.is_heading or not c.line for c in row), grid)))
    if count == len(grid):
        return 1
    count = count or int(_heads(grid[0], grid[1:]))
    # A heading that spans columns has theirs below it.
    is_split = count and any(a is b is not _EMPTY for a, b in pairwise(grid[count - 1]))
    return count + bool(is_split and count + 1 < len(grid) and not _has_amounts(grid[count]))


def _has_amounts(row: _Row) -> bool:
    return any(_NUMBER.fullmatch(cell.text) and not _YEAR.fullmatch(cell.text) for cell in row[1:])


def _heads(first: _Row, rest: Sequence[_Row]) -> bool:
    if _has_amounts(first) or is_proper(first[0].text.lower()) > is_english(first[0].text.lower()):
        return False
    if len(first) > 2:
        return True
    # Two columns are as often names and values.
    are_numbers = [bool(_NUMBER.fullmatch(row[-1].text)) for row in (first, *rest)]
    return not first[0].is_heading and not are_numbers[0] and len(rest) > 1 and all(are_numbers[1:])


def _named(row: _Row, names: Sequence[str]) -> Iterator[Line]:
    for cell, places in groupby(zip(row, names, strict=True), lambda place: place[0]):
        name = " and ".join(dict.fromkeys(name for _, name in places if name))
        if cell.line:
            yield [Piece(f"{name}: "), *cell.line] if name else cell.line


def _unnamed(row: _Row) -> Line:
    lines = [cell.line for cell in dict.fromkeys(row)]
    is_pair = len(lines) == 2
    return joined(lines, " " if is_pair and row[0].text.endswith(":") else ": " if is_pair else ", ")
