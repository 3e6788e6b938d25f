"""Which of the proposed distractors are surely wrong, and which of those make the best item."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ..ask.records import Case, Item, Verifier
from ..checks.fitted import PLAUSIBLE, RIGHT
from ..checks.support import HOLDS, premise_of
from .guessed import has_hidden_amount, is_an_amount

DISTRACTORS = 3
_SAME = 0.8
_MOST_RISK = 0.25  # that one option is right after all


class Options(NamedTuple):
    texts: Sequence[str]
    chance: float = 1.0  # that all are wrong and at least two are plausible, where that was judged


def sets_of(options: Sequence[str]) -> list[Options]:
    return list(map(Options, combinations(options, DISTRACTORS)))


def vetted(item: Item, options: Sequence[str], verifier: Verifier, pupil: Verifier | None) -> list[Options]:
    """Each is tried as the answer, and none may hold. `pupil` judges them without the text.

    The best set goes first.
    """
    if has_hidden_amount(item):  # numbers next to it would give it away, and no model could judge them
        return sets_of(options)
    premise = premise_of(item.task, item.evidence)
    cases = [Case(item.task, item.text, option, premise, is_option=True) for option in options]
    cases = [case for case, chance in zip(cases, verifier(cases), strict=True) if chance < HOLDS]
    if pupil is None or is_an_amount(item) or len(cases) < DISTRACTORS:
        return sets_of([case.answer for case in cases])
    signals = _signals(item, cases, verifier, pupil)
    safe = [option for option, own in signals.items() if RIGHT.chance(own) <= _MOST_RISK]
    if len(safe) < DISTRACTORS:
        return []
    twins = _twins(item, safe, verifier)
    distinct = (texts for texts, _ in sets_of(safe) if not any(pair <= set(texts) for pair in twins))
    sets = (Options(texts, _chance([signals[each] for each in texts])) for texts in distinct)
    return sorted(sets, key=lambda each: -each.chance)


def _signals(
    item: Item, cases: Sequence[Case], verifier: Verifier, pupil: Verifier
) -> dict[str, dict[str, float]]:
    """How right each option sounds, and how surely the text and the key rule it out."""
    columns = {
        "appeal": pupil(cases),
        "against_text": verifier([case._replace(is_denied=True) for case in cases]),
        "against_key": verifier(
            [_given(item, item.answer or "", c.answer)._replace(is_denied=True) for c in cases]
        ),
    }
    return {
        case.answer: {name: own[place] for name, own in columns.items() if not math.isnan(own[place])}
        for place, case in enumerate(cases)
    }


def _twins(item: Item, options: Sequence[str], verifier: Verifier) -> list[set[str]]:
    """Pairs that mean the same. A pupil can rule both out, since only one option is right."""
    pairs = list(combinations(sorted(options, key=len, reverse=True), 2))  # the longer says more
    chances = verifier([_given(item, *pair) for pair in pairs])
    return [set(pair) for pair, chance in zip(pairs, chances, strict=True) if chance >= _SAME]


def _given(item: Item, answer: str, other: str) -> Case:
    """One answer as the premise for another."""
    return Case(item.task, item.text, other, f"{item.text} {answer}.")


def _chance(signals: Sequence[dict[str, float]]) -> float:
    a, b, c = map(PLAUSIBLE.chance, signals)
    return math.prod(1 - RIGHT.chance(each) for each in signals) * (a * b + a * c + b * c - 2 * a * b * c)
