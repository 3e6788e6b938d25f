"""The finished runs of `compare`, and the paired tests between them."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
from scipy import stats

from spacy_qgen.delex.strategies import STRATEGIES
from spacy_qgen.models.seq2seq.recipe import Recipe
from spacy_qgen.research.evaluation.entities import leaks
from spacy_qgen.research.evaluation.estimates import Estimate, mean
from spacy_qgen.research.evaluation.measures import Measures
from spacy_qgen.research.training.pairs import Pair, read_pairs

RUNS = Path("training/compare")
UNTUNED = "untuned"
POOLED = "all sets"
System = tuple[str, str]  # a strategy and a decoding
Results = dict[str, dict[System, list[Measures]]]  # by test set
SYSTEMS = [(UNTUNED, "given"), *((name, decoding) for decoding in ("top", "multi") for name in STRATEGIES)]


def read_results(runs: Path, test_sets: Path) -> Results:
    """Each item's measures: all sets pooled, and then each set."""
    results: Results = {POOLED: {}}
    sets = {file.stem: list(read_pairs(file)) for file in test_sets.glob("*.jsonl")}
    # Rare words are real words, so every system is checked for them: the others show the rate by chance.
    recipe = Recipe.read(runs / "rare_word/model-best/qgen/generator")
    rare_words = recipe.rare_words if recipe else []
    for name, decoding in SYSTEMS:
        if not (file := runs / name / "scores.json").exists():
            continue
        for result in json.loads(file.read_bytes())["results"]:
            pairs = sets.get(result["set"], [])
            if [item["id"] for item in result["items"]] != [pair.id for pair in pairs]:
                sys.exit(f"Error: {file} is of other test sets. Run: python -m spacy project run compare")
            if result["decoding"] == decoding:
                measures = [_measures(*both, rare_words) for both in zip(result["items"], pairs, strict=True)]
                results.setdefault(result["set"], {})[name, decoding] = measures
                results[POOLED].setdefault((name, decoding), []).extend(measures)
    return results


def _measures(item: dict[str, Any], pair: Pair, rare_words: Sequence[str]) -> Measures:
    measures = {key: value for key, value in item.items() if key not in ("id", "prediction")}
    if measures and rare_words:
        measures["leaks"] = leaks(pair.text, item["prediction"], rare_words)
    return measures


def has_wrong(measures: Measures) -> bool:
    return bool(measures["entities"]["wrong"])


def has_second_wrong(measures: Measures) -> bool:
    return bool(measures["second_entities"]["wrong"])


def has_wrong_or_leak(measures: Measures) -> bool:
    return has_wrong(measures) or measures.get("leaks", False)


def has_entity(measures: Measures) -> bool:
    return bool(measures["entities"]["predicted"])


class Contrast:
    """Two systems on the items that both have a question for."""

    def __init__(self, base: Sequence[Measures], other: Sequence[Measures]) -> None:
        self._pairs = [(a, b) for a, b in zip(base, other, strict=True) if a and b]

    def counts(self, holds: Callable[[Measures], bool]) -> tuple[int, int, float]:
        """How often it holds for each, and the p-value of McNemar's exact test."""
        flags = [(holds(a), holds(b)) for a, b in self._pairs]
        lost, gained = flags.count((True, False)), flags.count((False, True))
        p = stats.binomtest(lost, lost + gained).pvalue if lost + gained else 1.0
        return sum(a for a, _ in flags), sum(b for _, b in flags), float(p)

    def change(self, name: str) -> Estimate:
        return mean([b[name] - a[name] for a, b in self._pairs])

    def f1_change(self) -> Estimate:
        """In entity F1, with a paired bootstrap."""
        columns = [
            [weigh(pair[side]["entities"]) for pair in self._pairs]
            for side in (0, 1)
            for weigh in (lambda c: 2 * c["shared"], lambda c: c["predicted"] + c["reference"])
        ]

        def change(*sums: numpy.ndarray, axis: int = -1) -> numpy.ndarray:
            a, of_a, b, of_b = (numpy.sum(each, axis) for each in sums)
            return b / numpy.maximum(of_b, 1) - a / numpy.maximum(of_a, 1)

        low, high = stats.bootstrap(
            columns, change, paired=True, n_resamples=2000, batch=100, method="percentile", rng=0
        ).confidence_interval
        value = float(change(*map(numpy.array, columns)))
        return Estimate(value=value, low=float(low), high=float(high), total=len(self._pairs))
