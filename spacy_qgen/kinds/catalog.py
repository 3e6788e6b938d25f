"""What sets each kind apart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..ask.settings import Settings
from ..errors import QGenError
from ..protocols import Generator, Instructable, Target, kind_of
from ..question import Question, Rejection
from ..text.passages import Outline
from . import choice, cloze, deep, true_false
from .offer import Offer
from .peers import Stock


def _as_they_are(offers: Sequence[Offer], settings: Settings) -> Iterable[Question]:
    return (offer.question for offer in offers)


@dataclass(frozen=True)
class Kind:
    suits: Callable[[Stock, Target], bool] = lambda stock, target: True
    # The stem, for a kind that takes it from the text. It shows its sentence, which no other item may share.
    write: Callable[[Outline, Target], str | Rejection] | None = None
    complete: Callable[[Sequence[Offer], Settings], Iterable[Question | Rejection]] = _as_they_are


KINDS = {
    "short": Kind(),
    "choice": Kind(choice.suits, complete=choice.complete),
    "true_false": Kind(true_false.suits, cloze.write, true_false.complete),
    "cloze": Kind(cloze.suits, cloze.write),
    "deep": Kind(complete=deep.complete),
}


def check_kinds(kinds: Sequence[str], generator: Generator) -> None:
    if not kinds or not set(kinds) <= KINDS.keys():
        raise QGenError(f"Unknown kind {', '.join(map(repr, kinds))}: choose from {', '.join(KINDS)}.")
    if kind_of(generator) == "deep":
        if {"short", "choice"} & set(kinds):
            raise QGenError("This generator asks only deep questions: set kind to 'deep'.")
    elif "choice" in kinds and not generator.takes_answer:
        raise QGenError("The kind 'choice' needs a generator that takes an answer, as the default one does.")
    elif "deep" in kinds and (generator.strategy or not isinstance(generator, Instructable)):
        raise QGenError(deep.NEEDS_A_MODEL)
