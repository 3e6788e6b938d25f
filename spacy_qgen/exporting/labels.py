"""Which rows of a set answer a question, and which only seem to. A test set notes it in `meta`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..reading.document import Result
from .quiz import Item, items_of


class Labels(NamedTuple):
    style: str | None  # None for a question that is no query of a test set
    relevant: Sequence[str]
    hard_negatives: Sequence[str] = ()
    undecided: Sequence[str] = ()


class Rows:
    """The rows that a set's questions name. Only those are held, since a corpus may be large."""

    def __init__(self, results: Iterable[Result]) -> None:
        named: set[str | None] = set()
        for item in items_of(results):
            if (own := _labels(item)).style:
                named.update(*own[1:], (each.document for each in item.question.evidence))
        self._rows = {str(each.id): each for each in results if str(each.id) in named} if named else {}

    def labels(self, item: Item) -> Labels:
        """Less any row that was deleted from the set."""
        if not (own := _labels(item)).style:
            return own
        return Labels(own.style, *([name for name in names if name in self._rows] for names in own[1:]))

    def __getitem__(self, name: str) -> Result:
        return self._rows[name]

    def evidence(self, item: Item) -> list[dict[str, Any]]:
        """With offsets into the document that each chunk was cut from, which outlast the chunking."""
        quotes = []
        for each in item.question.evidence:
            if row := self._rows.get(each.document) if each.document else item.result:
                cut = row.extra.get("cut_from") or {"document": row.id, "start": 0}
                span = {"start": cut["start"] + each.start, "end": cut["start"] + each.end}
                quote = row.text[each.start : each.end]
                quotes.append({"chunk": str(row.id), "document": cut["document"], **span, "text": quote})
        return quotes


def _labels(item: Item) -> Labels:
    style, *lists = map(item.question.meta.get, Labels._fields)
    if isinstance(style, str) and all(isinstance(each, list | tuple) for each in lists):
        return Labels(style, *(list(map(str, each or ())) for each in lists))
    return Labels(None, [str(item.result.id)])


def title_in(row: Result) -> str:
    return str(row.extra.get("title") or "")
