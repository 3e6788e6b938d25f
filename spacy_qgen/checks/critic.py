"""The step that scores a verified item: the chance that a demanding teacher would use it unedited."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from ..ask.records import Case, Item, Verifier
from ..models.entailment import Entailment
from .fitted import ACCEPTED, logistic
from .options import is_negative
from .support import asked_in, premise_of

WEIGHTS = files("spacy_qgen.checks") / "data/critic.npy"  # `python -m benchmarks.fit_critic` writes them
# Of model-labelled items with no question to read, the accepted share: on a defined term, and on the rest.
_SHARES = {"cloze": (0.92, 0.47), "true_false": (0.78, 0.69)}
_USUAL = 0.61  # and of all drafts


@dataclass(frozen=True)
class TrainedCritic:
    """A linear layer on the default entailment model's reading of the evidence, the question and the key."""

    model: Entailment
    aim = 0.8  # about a quarter of the default chat model's drafts reach it

    def __call__(self, items: Sequence[Item]) -> Iterator[Item]:
        asked = (item for item in items if _share(item) is None)
        states = iter(self.model.read([(premise_of(i.task, i.evidence), *asked_in(i)) for i in asked]))
        for item in items:
            yield replace(item, score=_share(item) or _chance(next(states)))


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


def _share(item: Item) -> float | None:
    if shares := _SHARES.get(item.task.kind.name):
        is_term = item.answer_span and item.task.source.terms.definedness(*item.answer_span)
        return shares[0] if is_term else shares[1]
    return _USUAL if is_negative(item) else None


def _chance(states: np.ndarray) -> float:
    return logistic(float(_weights()[0] + _weights()[1:] @ states))


@cache
def _weights() -> np.ndarray:
    with WEIGHTS.open("rb") as file:
        return np.load(file)
