"""The step for a question on a table or a list, whose neighbours are easy to take for its own row or item."""

from collections.abc import Iterator, Sequence
from functools import partial

import regex

from ..ask.records import Item, Verdict
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.questions import COUNTS_OR_DATES, WANTED
from ..question import Rejection
from ..text.compare import roots
from ..text.layout import Cell
from ..text.passages import Outline


def check_lists(items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        outline = item.task.source.outline
        is_asked = item.evidence and item.answer and not item.task.kind.is_inferred
        offset = (item.answer_span or item.evidence[-1])[0] if is_asked else 0
        if not is_asked or not outline.layout.item(offset):
            yield item
        elif row := outline.layout.cells(offset):
            yield _wrong_cell(item, row, outline) or item
        else:
            yield _without_subject(item, offset, outline) or item


def _wrong_cell(item: Item, row: Sequence[Cell], outline: Outline) -> Rejection | None:
    words = partial(_words, lang=outline.lang)
    asked, answer, at = words(item.text), words(item.answer or ""), (item.answer_span or (-1,))[0]
    key = max(row, key=lambda cell: (cell.start <= at < cell.end, len(words(cell.value) & answer)))
    if not words(key.value) & answer:
        return Rejection(item.text, "wrong_cell", "the answer is in no cell of its row")
    rest = [cell for cell in row if cell is not key]
    given = [cell for cell in rest if words(cell.value) & asked]
    stray = asked - words(" ".join([key.name, *(f"{cell.name} {cell.value}" for cell in given)]))
    # Only its column's heading says what a number is, and which of several is meant.
    numbers = [words(cell.name) for cell in rest if _is_number(cell)]
    rivals = numbers or [frozenset()] * (outline.lang is ENGLISH and not COUNTS_OR_DATES.search(item.text))
    telling = [words(key.name) - each for each in rivals] if _is_number(key) else []
    is_unnamed = any(own and not own & asked for own in telling)
    wanted = words(" ".join(WANTED.findall(item.text))) - words(key.name)
    names_another = any(words(c.name) & (wanted if c in (row[0], *given) else stray) for c in rest)
    if is_unnamed or names_another:
        return Rejection(item.text, "wrong_cell", f"the answer is in the column {key.name!r}")

    def fit(cells: Sequence[Cell]) -> int:
        return len(asked & words(" ".join(cell.value for cell in cells if cell.name != key.name)))

    for other in map(outline.layout.cells, outline.layout.siblings(key.start)):
        if fit(other) >= fit(row) and any(c.name == key.name and c.value != key.value for c in other):
            return Rejection(item.text, "wrong_cell", f"it fits the row of {other[0].value!r} as well")
    return None


def _is_number(cell: Cell) -> bool:
    return bool(regex.match(r"\W*\d", cell.value))


def _without_subject(item: Item, offset: int, outline: Outline) -> Rejection | None:
    """Where lists repeat one pattern, an item means nothing without what its list stands under."""
    if parallels := outline.layout.parallels(offset):
        words = partial(_words, lang=outline.lang)
        lead = outline.text[slice(*outline.layout.leads(offset)[-1])]
        own = words(lead).difference(*(words(outline.text[slice(*each)]) for each in parallels))
        if own and not own & words(f"{item.text} {item.answer}"):
            return Rejection(item.text, "not_standalone", f"it does not name {lead!r:.60}")
    return None


def _words(text: str, lang: LanguageRules) -> frozenset[str]:
    """With "die" for "died" too, and with single letters, as in "Vitamin A"."""
    letters = regex.findall(r"(?<=\s)\p{Lu}\b|^\p{Lu}$", text)
    return frozenset([*(regex.sub(r"^(\p{L}\p{L}e)d$", r"\1", root) for root in roots(text, lang)), *letters])
