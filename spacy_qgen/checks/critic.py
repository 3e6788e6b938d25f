"""The step that scores a verified item: the chance that a demanding teacher would use it unedited."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from ..ask.records import Case, Item, Verifier
from ..models.entailment import Entailment
from ..text.compare import content_words, words
from .fitted import ACCEPTED, logistic
from .options import is_negative
from .support import asked_in, premise_of

WEIGHTS = files("spacy_qgen.checks") / "data/critic.npy"  # `python -m benchmarks.fit_critic` writes them
# Shares of model-labelled items that were accepted, for items that the layer cannot read.
_SHARES = {"cloze": (0.88, 0.47), "true_false": (0.78, 0.69)}  # on a defined term, and on anything else
_USUAL = 0.61  # of all drafts
_HINTED = 0.72  # the factor for a term that its stem hints at, which the layer does not notice
_TERM_WORDS, _HINT_LETTERS = 3, 4


@dataclass(frozen=True)
class TrainedCritic:
    """A linear layer on the default entailment model's reading of the evidence, the question and the key."""

    model: Entailment
    aim = 0.85  # about a fifth of the default chat model's drafts reach it

    def __call__(self, items: Sequence[Item]) -> Iterator[Item]:
        pairs = [(item, usual_share(item)) for item in items]
        asked = (item for item, share in pairs if share is None)
        states = iter(self.model.read([(premise_of(i.task, i.evidence), *asked_in(i)) for i in asked]))
        for item, share in pairs:
            score = share or _chance(next(states))
            yield replace(item, score=score * _HINTED if _is_hinted(item) else score)


@dataclass(frozen=True)
class ChatCritic:
    """The chat model sees what a pupil would, and the key. Its doubt and the verifier's lower the score."""

    opinion: Verifier
    aim = 0.75  # just under the score of a "Yes" that comes with no probability

    def __call__(self, items: Sequence[Item]) -> Iterator[Item]:
        chances = self.opinion([Case(item.task, *asked_in(item)) for item in items])
        for item, chance in zip(items, chances, strict=True):
            signals = {**item.signals, "critic": 0.5 if math.isnan(chance) else chance}
            yield replace(item, score=ACCEPTED.chance(signals))


def usual_share(item: Item) -> float | None:
    """For an item that is no plain question, the share of its like that is accepted."""
    if shares := _SHARES.get(item.task.kind.name):
        is_term = item.answer_span and item.task.source.terms.definedness(*item.answer_span)
        return shares[0] if is_term else shares[1]
    return _USUAL if is_negative(item) else None


def _is_hinted(item: Item) -> bool:
    """Whether a word of the stem starts as the key does: "loyal" beside "Loyalists"."""
    key = words(item.answer or "")
    if item.task.kind.name == "true_false" or not 0 < len(key) <= _TERM_WORDS or len(key[0]) < _HINT_LETTERS:
        return False
    return any(word.startswith(key[0][:_HINT_LETTERS]) for word in content_words(item.text))


def _chance(states: np.ndarray) -> float:
    return logistic(float(_weights()[0] + _weights()[1:] @ states))


@cache
def _weights() -> np.ndarray:
    with WEIGHTS.open("rb") as file:
        return np.load(file)
