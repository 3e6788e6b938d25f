"""Logistic regressions on what the models say of an item. `python -m benchmarks.fit_signals` prints them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

_SUREST = 0.999


class Regression(NamedTuple):
    bias: float
    weights: Mapping[str, float]  # of each signal's log-odds

    def chance(self, signals: Mapping[str, float]) -> float:
        terms = (weight * log_odds(signals.get(name, 0.5)) for name, weight in self.weights.items())
        return logistic(self.bias + sum(terms))


# That a teacher accepts a question, that an option is right as well, and that a wrong one is plausible.
ACCEPTED = Regression(-1.64, {"support": 0.33, "critic": 0.22})
TUNED_ACCEPTED = Regression(-2.94, {"right": 0.07, "good": 0.92, "likelihood": 0.61, "closeness": -0.72})
OTHERS_ACCEPTED = Regression(
    -0.92, {"support": 0.33, "copied": 0.1, "brevity": 0.79, "number": 0.26, "single": 0.74}
)
RIGHT = Regression(-0.66, {"appeal": 0.3, "against_text": -0.09, "against_key": -0.24})
PLAUSIBLE = Regression(1.93, {"appeal": 0.31})


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


def logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2
