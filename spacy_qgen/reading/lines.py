"""Text that knows where it stood in its source."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Piece(NamedTuple):
    text: str
    span: tuple[int, int] | None = None  # only Markdown's own words have one
    is_bold: bool = False
    code: str = ""  # the block that it is the mark of


Line = list[Piece]


def text_of(line: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in line)


def bold_in(line: Iterable[Piece]) -> Iterator[tuple[int, int]]:
    """As offsets into its text."""
    end = 0
    for piece in line:
        start, end = end, end + len(piece.text)
        if piece.is_bold:
            yield start, end


def code_in(line: Iterable[Piece]) -> Iterator[tuple[int, str]]:
    end = 0
    for piece in line:
        if piece.code:
            yield end, piece.code
        end += len(piece.text)


def joined(lines: Iterable[Line], between: str) -> Line:
    return [piece for line in lines if line for piece in (Piece(between), *line)][1:]
