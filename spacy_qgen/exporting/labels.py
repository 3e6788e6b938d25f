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

    @property
    def lists(self) -> tuple[Sequence[str], ...]:
        return self.relevant, self.hard_negatives, self.undecided


class Rows:
    """The rows that a set's questions name. Only those are held, since a corpus may be large."""

    def __init__(self, results: Iterable[Result]) -> None:
        named: set[str | None] = set()
        for item in items_of(results):
            if (own := labels_of(item)).style:
                named.update(*own.lists, (each.document for each in item.question.evidence))
        self._rows = {str(each.id): each for each in results if str(each.id) in named} if named else {}

    def labels(self, item: Item) -> Labels:
        """Less any row that was deleted from the set."""
        if not (own := labels_of(item)).style:
            return own
        return Labels(own.style, *([name for name in names if name in self._rows] for names in own.lists))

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


def labels_of(item: Item) -> Labels:
    question, home = item.question, str(item.result.id)
    style, *lists = map(question.meta.get, Labels._fields)
    if not isinstance(style, str) or not all(isinstance(each, list | tuple) for each in lists):
        return Labels(None, [home])
    own = Labels(style, *(list(map(str, each or ())) for each in lists))
    if question.answer and not own.relevant:  # it was meant to have no answer, and a review found one
        return Labels("question", [home], [name for name in own.hard_negatives if name != home])
    return own


def title_in(row: Result) -> str:
    return str(row.extra.get("title") or "")
