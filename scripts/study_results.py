"""The finished runs of `commonsense_study`, and the comparisons between them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy
from spacy.util import minibatch

from spacy_qgen.research.evaluation.estimates import Estimate, mean
from spacy_qgen.research.evaluation.measures import by_pair, summarize

from .study_measure import OUTPUTS

SEEN_SET, UNSEEN_SET = "cosmos_qa", "cosmos_qa, not in Natural Instructions"
_SEEN_ROWS = Path(__file__).parents[1] / "assets/cosmos_qa_seen.txt"
_LEAST_ACCURACY = 0.7  # of a discriminator whose rewards are more than noise


@dataclass(frozen=True)
class Result:
    """Of one run under one decoding, on one test set."""

    items: list[dict[str, Any]]  # each pair's outputs in turn

    @cached_property
    def summary(self) -> dict[str, Estimate]:
        measures = [{k: v for k, v in item.items() if k not in ("id", "prediction")} for item in self.items]
        return {
            name.removesuffix("_no_synonyms"): each for name, each in summarize(measures, OUTPUTS).items()
        }

    @property
    def rouges(self) -> numpy.ndarray:
        """Each pair's mean. A pair with no draft counts as 0, so that every system has the same pairs."""
        return numpy.array([fmean(own or [0.0]) for own in by_pair(self.items, "rougeL", OUTPUTS)])

    @property
    def self_bleu(self) -> float:
        """A decoding that writes one draft would write three that are the same."""
        return self.summary["self_bleu"]["value"] or 0.0 if "self_bleu" in self.summary else 1.0

    def texts(self) -> list[list[str]]:
        return [
            [item["prediction"] for item in own if item["prediction"]]
            for own in minibatch(self.items, OUTPUTS)
        ]


def saved(runs: Path, name: str, step: str) -> dict[str, Any]:
    """By test set, and empty if the step is not finished."""
    file = runs / name / f"{step}.json"
    return json.loads(file.read_bytes()) if file.exists() and file.with_suffix(".done").exists() else {}


def read(runs: Path, name: str, decoding: str) -> dict[str, Result]:
    """By test set, and apart on the pairs that Flan-T5 has probably not been trained on."""
    found = {test_set: Result(items) for test_set, items in saved(runs, name, decoding).items()}
    if SEEN_SET in found:
        seen = {
            row for line in _SEEN_ROWS.read_text().splitlines() if line[:1] != "#" for row in line.split()
        }
        if unseen := [item for item in found[SEEN_SET].items if item["id"].rpartition(":")[2] not in seen]:
            found[UNSEEN_SET] = Result(unseen)
    return found


def could_act(part: str, probe: dict[str, Any]) -> bool:
    if part == "knowledge":
        return (probe["swap"]["graphs"]["low"] or 0) > 0
    if part == "adversarial":  # the paper's own discriminator keeps no record
        return bool(probe["record"]) and (probe["record"]["first"]["value"] or 0) >= _LEAST_ACCURACY
    return True


def gain(own: numpy.ndarray, other: numpy.ndarray) -> Estimate:
    return mean((own - other).tolist())


def at_diversity(results: Sequence[Result], self_bleu: float) -> numpy.ndarray | None:
    """Each pair's ROUGE-L at that self-BLEU, between the decodings on either side of it."""
    for low, high in pairwise(sorted(results, key=lambda result: result.self_bleu)):
        if low.self_bleu <= self_bleu <= high.self_bleu > low.self_bleu:
            share = (self_bleu - low.self_bleu) / (high.self_bleu - low.self_bleu)
            return (1 - share) * low.rouges + share * high.rouges
    return None
