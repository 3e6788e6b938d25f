"""Measuring each prediction, and summing the measures up."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

import numpy
from rouge_score.rouge_scorer import RougeScorer
from spacy.util import minibatch

from .entities import Counts, count_entities, leaks
from .estimates import Estimate, mean, of_sums, rate, ratio
from .overlap import bleu_counts, corpus_bleu, diversity, meteor

ROUGES = ("rouge1", "rouge2", "rougeL")
_RANGES = {"cosine": (-1.0, 1.0), "perplexity": (1.0, math.inf)}  # of the means that are no share
Measures = dict[str, Any]  # of one item; empty where it has no prediction
Finder = Callable[[Sequence[str]], Sequence[Sequence[str]]]  # the entities of each text


class Item(NamedTuple):
    passage: str
    reference: str
    prediction: str | None


@dataclass(frozen=True)
class Judges:
    """The models that measure. What has none is left out."""

    finders: Mapping[str, Finder] = field(default_factory=dict)  # by the prefix of their metrics
    cosine: Callable[[Sequence[str], Sequence[str]], Sequence[float]] | None = None
    perplexity: Callable[[Sequence[str]], Sequence[float]] | None = None


def measure(
    items: Sequence[Item], judges: Judges, rare_words: Collection[str] = (), outputs: int = 1
) -> list[Measures]:
    """`outputs` items in a row are those of one pair."""
    asked = [item for item in items if item.prediction]
    predictions, references = [str(item.prediction) for item in asked], [item.reference for item in asked]
    rouge = RougeScorer(ROUGES)
    scores = list(map(rouge.score, references, predictions))
    columns: dict[str, Sequence[Any]] = {name: [each[name].fmeasure for each in scores] for name in ROUGES}
    columns["bleu4"] = list(map(bleu_counts, predictions, references))
    name, score = meteor()
    columns[name] = list(map(score, predictions, references))
    if judges.cosine:
        columns["cosine"] = judges.cosine(predictions, references)
    if judges.perplexity:
        columns["perplexity"] = judges.perplexity(predictions)
    passages = [item.passage for item in asked]
    for prefix, find in judges.finders.items():
        columns[f"{prefix}entities"] = list(
            map(count_entities, passages, predictions, find(predictions), find(references))
        )
    if rare_words:
        columns["leaks"] = [leaks(*both, rare_words) for both in zip(passages, predictions, strict=True)]
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    measures: list[Measures] = []
    for own in minibatch(items, outputs):
        shared = diversity([item.prediction for item in own if item.prediction])
        measures += (next(rows) | shared if item.prediction else {} for item in own)
    return measures


def summarize(measures: Sequence[Measures], outputs: int = 1) -> dict[str, Estimate]:
    """Coverage is over all items, and every other figure over those with a prediction.

    A pair's outputs are much alike, so every interval takes them together as one observation.
    """
    asked = [each for each in measures if each]
    summary = {"coverage": _share(list(minibatch(measures, outputs)), bool)}
    for name in dict.fromkeys(name for each in asked for name in each):
        groups = by_pair(measures, name, outputs)
        if name.endswith("entities"):
            prefix = name.removesuffix("entities")
            summary |= {prefix + key: estimate for key, estimate in _entity_rates(groups).items()}
        elif name == "leaks":
            summary["rare_words"] = _share(groups, bool)
        elif name == "bleu4":
            summary[name] = of_sums([numpy.sum(own, 0) for own in groups if own], corpus_bleu)
        else:
            summary[name] = mean([fmean(own) for own in groups if own], *_RANGES.get(name, (0.0, 1.0)))
    return summary


def by_pair(measures: Sequence[Measures], name: str, outputs: int) -> list[list[Any]]:
    return [[each[name] for each in own if name in each] for own in minibatch(measures, outputs)]


def _share(groups: Sequence[Sequence[Any]], holds: Callable[[Any], object]) -> Estimate:
    counts, totals = [sum(bool(holds(each)) for each in own) for own in groups], list(map(len, groups))
    return ratio(counts, totals) if max(totals, default=0) > 1 else rate(sum(counts), sum(totals))


def _entity_rates(groups: Sequence[Sequence[Counts]]) -> dict[str, Estimate]:
    shared = [sum(each["shared"] for each in own) for own in groups if own]
    predicted = [sum(each["predicted"] for each in own) for own in groups if own]
    reference = [sum(each["reference"] for each in own) for own in groups if own]
    named = [[each for each in own if each["predicted"]] for own in groups]
    return {
        "p_ne": _share(groups, itemgetter("predicted")),
        "p_wne": _share(named, itemgetter("wrong")),
        "p_wne_all": _share(groups, itemgetter("wrong")),
        "entity_precision": ratio(shared, predicted),
        "entity_recall": ratio(shared, reference),
        "entity_f1": ratio(
            [2 * n for n in shared], [a + b for a, b in zip(predicted, reference, strict=True)]
        ),
    }
