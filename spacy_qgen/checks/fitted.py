"""The score of a verified item: the chance that a demanding teacher would use it unedited."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..ask.records import Item

# A logistic regression on each signal's log-odds. `python -m benchmarks.fit_score` prints these.
BIAS = -1.64
WEIGHTS = {"support": 0.33, "critic": 0.22}
_SUREST = 0.999


def add_score(items: Sequence[Item]) -> Iterator[Item]:
    """An item that nothing verified keeps its writer's score."""
    for item in items:
        yield replace(item, score=score_of(item.signals)) if item.signals else item


def score_of(signals: Mapping[str, float]) -> float:
    total = BIAS + sum(weight * log_odds(signals.get(name, 0.5)) for name, weight in WEIGHTS.items())
    return 1 / (1 + math.exp(-total))


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
