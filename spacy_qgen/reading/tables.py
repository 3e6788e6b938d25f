"""A table as one line for each row, in which each cell has its column's heading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

import regex
from bs4 import Tag

from .incidental import HEADINGS
from .lines import Line, Piece, joined, text_of

_LONGEST_CELL = 400  # a table with a longer cell and no headings lays out a page
_WIDEST = 100  # columns that one cell may span
_NUMBER = regex.compile(r"\W*\d.*")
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
    is_short = all(len(cell.get_text()) <= _LONGEST_CELL and not cell.find(HEADINGS) for cell in table("td"))
    return is_short or table.find(["th", "thead"]) is not None or _is_bold_row(table.find("tr"))


def rows_of(rows: Sequence[Tag], read: Callable[[Tag], Line]) -> Iterator[Line]:
    """As in "Farm: Oakhill; Animal: Goats; Head: 35". A row that spans the table heads those below it."""
    grid = [row for row in _grid(rows, read) if any(cell.line for cell in row)]
    group = [row[0].line for row in takewhile(_is_one_cell, grid)]
    grid = grid[len(group) :] or grid
    head = grid[: _heading_rows(grid)]
    names = [
        " ".join(cell.text.rstrip(":") for cell in dict.fromkeys(column) if cell.line)
        for column in zip(*head, strict=True)
    ]
    title, above = text_of(joined(group, "; ")), _EMPTY
    label = title
    for place, row in enumerate(grid[len(head) :], len(head) + 1):
        if _is_one_cell(row) and place < len(grid) and len(row[0].text) < _LONGEST_CELL / 4:
            label, above = "; ".join(filter(None, (title, row[0].text))), _EMPTY
            continue
        # A blank first cell is how a merged one is typed.
        is_total = any(regex.match(r"(?i)(?:grand |sub-?)?total|sum\b", cell.text) for cell in row)
        above = row[0] if row[0].line or is_total or not head else above
        cells = _named([above, *row[1:]], names) if head and not _is_one_cell(row) else [_unnamed(row)]
        yield joined([[Piece(label)] * bool(label), *cells], "; ")


def _cells(row: Tag) -> list[Tag]:
    """A tag that is left open in one cell takes in those after it."""
    return [cell for cell in row.find_all(["td", "th"]) if cell.find_parent("tr") is row]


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
        is_heading = bool(row.parent and row.parent.name == "thead") or (top < 2 and _is_bold_row(row))
        left = 0
        for tag in _cells(row):
            while left in grid[top]:
                left += 1
            cell, width = _Cell(read(tag), is_heading or tag.name == "th"), _span(tag, "colspan", _WIDEST)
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
    marked = len(list(takewhile(lambda row: all(c.is_heading or not c.line for c in row), grid)))
    if marked:
        return marked if marked < len(grid) else 1
    first = [cell.text for cell in grid[0][1:]]
    if any(_NUMBER.fullmatch(each) and not (_YEAR.fullmatch(each) and len(first) > 1) for each in first):
        return 0
    if len(first) == 1:  # two columns are as often names and values
        return int(not grid[0][0].is_heading and all(_NUMBER.fullmatch(row[1].text) for row in grid[1:]))
    return 1 + (len(grid) > 2 and len({*grid[0]} - {_EMPTY}) < sum(cell is not _EMPTY for cell in grid[0]))


def _named(row: _Row, names: Sequence[str]) -> Iterator[Line]:
    for cell, places in groupby(zip(row, names, strict=True), lambda place: place[0]):
        name = " and ".join(dict.fromkeys(name for _, name in places if name))
        if cell.line:
            yield [Piece(f"{name}: "), *cell.line] if name else cell.line


def _unnamed(row: _Row) -> Line:
    lines = [cell.line for cell in dict.fromkeys(row)]
    is_pair = len(lines) == 2
    return joined(lines, " " if is_pair and row[0].text.endswith(":") else ": " if is_pair else ", ")
