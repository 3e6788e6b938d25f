"""What a place in a document stands under, and the lists and tables that it is part of."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ..lang.en.words import FUNCTION_WORDS
from .blocks import Block, after_marker, find_blocks

Span = tuple[int, int]
_NEAR = 50  # items or lists, on each side
# As readers write a table's row: "Ferry: Aurora; Built: 1988". A row's own heading may have no name.
_CELL = regex.compile(r"(?s)(?:(?P<name>[^;:]{1,120}): )?(?P<value>.+?)(?:; (?=[^;:]{1,120}: )|$)")


class Cell(NamedTuple):
    name: str  # its column's heading
    value: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end


class Layout:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks = [self._unmarked(block) for block in find_blocks(text) if block.kind != "code"]
        self._headings = [block for block in self._blocks if block.kind == "heading"]
        # Where headings are marked, a line that only looks like one is the label of a box.
        if len(marked := [block for block in self._headings if block.depth]) > 2:
            self._headings = marked
        self._above = list(self._parents())
        self._below: dict[int | None, list[int]] = {}
        for place, (block, above) in enumerate(zip(self._blocks, self._above, strict=True)):
            if block.kind == "item":
                self._below.setdefault(above, []).append(place)

    def headings(self, offset: int) -> list[Span]:
        """The document's title, and the nearest heading."""
        count = bisect_right(self._headings, offset, key=lambda block: block.start)
        title = self._headings[:1] if count and self._headings[0] is self._blocks[0] else []
        return [block[:2] for block in dict.fromkeys([*title, *self._headings[count - 1 : count]])]

    def leads(self, offset: int) -> list[Span]:
        """For a list item: the block before its list, and the items that it stands under."""
        place, leads = self._above[self._place(offset)] if self._blocks else None, []
        while place is not None:
            leads.append(self._blocks[place][:2])
            place = self._above[place]
        return leads[::-1]

    def item(self, offset: int) -> Span | None:
        block = self._blocks[self._place(offset)] if self._blocks else None
        return block[:2] if block and block.kind == "item" else None

    def cells(self, offset: int) -> list[Cell]:
        """Those of the table's row at an offset, if it is in one."""
        own = self._place(offset)
        if not self.item(offset) or len(cells := self._cells(own)) < 2:
            return []
        # "Mitosis: one division; example: skin" only looks like a row, since no neighbour has its heading.
        places = (place for place in (own - 1, own + 1) if 0 <= place < len(self._blocks))
        near = [self._cells(place) for place in places if self._blocks[place].kind == "item"]
        return cells if not near or any(cells[0].name == cell.name for row in near for cell in row) else []

    def siblings(self, offset: int) -> list[int]:
        """Where the nearest other items of its list start."""
        own = self._place(offset)
        places = self._below[self._above[own]]
        first = max(bisect_right(places, own) - _NEAR, 0)
        return [self._blocks[place].start for place in places[first : first + 2 * _NEAR] if place != own]

    def parallels(self, offset: int) -> list[Span]:
        """What the lists nearby stand under whose items open as this list's do: "Found in", "Needed for"."""
        if (own := self._above[self._place(offset)]) is None:
            return []
        leads = [lead for lead in self._below if lead is not None]
        place, openings = leads.index(own), self._openings(own)
        near = leads[max(place - _NEAR, 0) : place + _NEAR]
        alike = (lead for lead in near if lead != own and len(self._openings(lead) & openings) > 1)
        return [self._blocks[lead][:2] for lead in alike]

    def _cells(self, place: int) -> list[Cell]:
        found = _CELL.finditer(self._text, *self._blocks[place][:2])
        return [Cell(each["name"] or "", each["value"], *each.span("value")) for each in found]

    def _openings(self, lead: int) -> set[str]:
        items = (self._text[slice(*self._blocks[place][:2])] for place in self._below[lead][:_NEAR])
        return {item.split()[0].lower() for item in items if not item.endswith(".")} - FUNCTION_WORDS

    def _place(self, offset: int) -> int:
        return max(bisect_right(self._blocks, offset, key=lambda block: block.start) - 1, 0)

    def _unmarked(self, block: Block) -> Block:
        return block if block.kind == "prose" else block._replace(start=after_marker(self._text, block))

    def _parents(self) -> Iterator[int | None]:
        chain: list[int | None] = [None]
        for place, block in enumerate(self._blocks):
            chain = [*chain[: block.depth + 1], place] if block.kind == "item" else [place]
            yield chain[-2] if block.kind == "item" else None
