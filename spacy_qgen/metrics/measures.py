"""Measuring each prediction, and summing the measures up."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rouge_score.rouge_scorer import RougeScorer

from .entities import Counts, count_entities, leaks
from .estimates import Estimate, mean, rate, ratio

ROUGES = ("rouge1", "rouge2", "rougeL")
_RANGES = {**dict.fromkeys(ROUGES, (0.0, 1.0)), "cosine": (-1.0, 1.0), "perplexity": (1.0, math.inf)}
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


def measure(items: Sequence[Item], judges: Judges, rare_words: Collection[str] = ()) -> list[Measures]:
    asked = [item for item in items if item.prediction]
    predictions, references = [str(item.prediction) for item in asked], [item.reference for item in asked]
    rouge = RougeScorer(ROUGES)
    scores = list(map(rouge.score, references, predictions))
    columns: dict[str, Sequence[Any]] = {name: [each[name].fmeasure for each in scores] for name in ROUGES}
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
    return [next(rows) if item.prediction else {} for item in items]


def summarize(measures: Sequence[Measures]) -> dict[str, Estimate]:
    """Coverage is over all items, and every other figure over those with a prediction."""
    asked = [each for each in measures if each]
    summary = {"coverage": rate(len(asked), len(measures))}
    for name in asked[0] if asked else ():
        values = [each[name] for each in asked]
        if name.endswith("entities"):
            prefix = name.removesuffix("entities")
            summary |= {prefix + key: estimate for key, estimate in _entity_rates(values).items()}
        elif name == "leaks":
            summary["rare_words"] = rate(sum(values), len(values))
        else:
            summary[name] = mean(values, *_RANGES[name])
    return summary


def _entity_rates(counts: Sequence[Counts]) -> dict[str, Estimate]:
    shared = [each["shared"] for each in counts]
    predicted, reference = [each["predicted"] for each in counts], [each["reference"] for each in counts]
    named, wrong = sum(map(bool, predicted)), sum(bool(each["wrong"]) for each in counts)
    return {
        "p_ne": rate(named, len(counts)),
        "p_wne": rate(wrong, named),
        "p_wne_all": rate(wrong, len(counts)),
        "entity_precision": ratio(shared, predicted),
        "entity_recall": ratio(shared, reference),
        "entity_f1": ratio(
            [2 * n for n in shared], [a + b for a, b in zip(predicted, reference, strict=True)]
        ),
    }
