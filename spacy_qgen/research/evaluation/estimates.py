"""Figures with their 95% intervals."""

import math
from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

import numpy
from scipy import stats

_RESAMPLES = 2000


class Estimate(TypedDict):
    """`value` is None where there is nothing to measure, and the bounds where there is too little."""

    value: float | None
    low: float | None
    high: float | None
    total: int
    count: NotRequired[int]


def rate(count: int, total: int) -> Estimate:
    """With Wilson's interval, which holds for the few wrong questions of a good system."""
    if not total:
        return Estimate(value=None, low=None, high=None, count=count, total=total)
    low, high = stats.binomtest(count, total).proportion_ci(method="wilson")
    return Estimate(value=count / total, low=float(low), high=float(high), count=count, total=total)


def mean(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Estimate:
    """With Student's interval, cut to the values that can occur."""
    if len(values) < 2:
        return Estimate(value=values[0] if values else None, low=None, high=None, total=len(values))
    value = float(numpy.mean(values))
    margin = float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
    return Estimate(
        value=value, low=max(value - margin, least), high=min(value + margin, most), total=len(values)
    )


def of_sums(rows: Sequence[Sequence[float]], formula: Callable[[numpy.ndarray], float]) -> Estimate:
    """A function of the items' summed counts, as BLEU is. The items are resampled."""
    table = numpy.array(rows)
    low = high = None
    if len(table) > 1:
        random = numpy.random.default_rng(0)
        values = [formula(random.choice(table, len(table)).sum(0)) for _ in range(_RESAMPLES)]
        low, high = numpy.percentile(values, [2.5, 97.5]).tolist()
    return Estimate(value=formula(table.sum(0)), low=low, high=high, total=len(table))


def ratio(counts: Sequence[int], totals: Sequence[int]) -> Estimate:
    """Of two sums over items, which are resampled: one question's entities stand or fall together."""
    count, total = sum(counts), sum(totals)
    if count in (0, total) or sum(map(bool, totals)) < 2:  # every resample would give the same
        return rate(count, total)
    low, high = stats.bootstrap(
        (counts, totals),
        lambda above, below, axis: above.sum(axis) / below.sum(axis).clip(1),
        paired=True,
        n_resamples=_RESAMPLES,
        batch=100,
        method="percentile",
        rng=0,
    ).confidence_interval
    return Estimate(value=count / total, low=float(low), high=float(high), count=count, total=total)
