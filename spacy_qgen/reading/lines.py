"""Text that knows where it stood in its source."""

from collections.abc import Iterable
from typing import NamedTuple


class Piece(NamedTuple):
    text: str
    span: tuple[int, int] | None = None  # only Markdown's own words have one


Line = list[Piece]


def text_of(line: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in line)


def joined(lines: Iterable[Line], between: str) -> Line:
    return [piece for line in lines if line for piece in (Piece(between), *line)][1:]
