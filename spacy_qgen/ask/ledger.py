"""What a quiz already holds, so that no item repeats another or gives it away."""

from collections import Counter

from ..question import Rejection
from ..text.claims import Claim
from ..text.compare import wording
from ..text.passages import Span
from .records import Item, Source


class Ledger:
    """That of one document, or of all that make one quiz."""

    def __init__(self, is_strict: bool) -> None:
        """Without `is_strict`, a stem may state another's key: the small writer could not word it anew."""
        self._is_strict = is_strict
        self._wordings: set[tuple[str, ...]] = set()
        self._claims: list[tuple[Claim, str]] = []
        self._quoted: set[tuple[Source, Span]] = set()  # sentences that are stems, and so give a key away
        self._cited: set[tuple[Source, Span]] = set()
        self._answers: Counter[str | None] = Counter()

    def add(self, item: Item) -> None:
        self._wordings.add(wording(item.text, item.lang))
        self._claims.append((_claim(item), item.text))
        self._cited |= _sentences(item)
        self._quoted |= _sentences(item) if item.task.kind.is_quoted else set()
        self._answers[item.answer] += 1

    def conflict(self, item: Item) -> Rejection | None:
        if wording(item.text, item.lang) in self._wordings:
            return Rejection(item.text, "duplicate")
        if item.task.is_supplied:  # three answers from one sentence ask for three questions on one fact
            return None
        shown = self._cited if self._is_strict and item.task.kind.is_quoted else self._quoted
        own = _claim(item)
        if shown & _sentences(item) or any(own.repeats(claim) for claim, _ in self._claims):
            return Rejection(item.text, "duplicate")
        for claim, text in self._claims if self._is_strict else ():
            if own.gives_away(claim) or claim.gives_away(own):
                return Rejection(item.text, "gives_away", f"it or this one answers the other: {text}")
        return None

    def echoes(self, item: Item) -> bool:
        own = _claim(item)
        return any(own.echoes(claim) for claim, _ in self._claims)

    def rarest_form(self, item: Item) -> Item:
        return min(item.variants, key=lambda variant: self._answers[variant.answer], default=item)


def _claim(item: Item) -> Claim:
    return Claim.of(item.text, item.task.answer or item.answer, item.lang)


def _sentences(item: Item) -> set[tuple[Source, Span]]:
    return {(item.task.source, span) for span in item.evidence}
