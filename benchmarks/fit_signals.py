"""Fits the regressions of checks/fitted.py to judged items, and says how well they rank others."""

import csv
import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.stats import mannwhitneyu

from spacy_qgen.checks import fitted

_SHRINK = 1.0


def labelled(name: str) -> list[dict[str, str]]:
    data = (Path(__file__).with_name("labels") / name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def fit(signals: np.ndarray, is_so: np.ndarray, shrink: float = _SHRINK) -> np.ndarray:
    """The bias, and then each weight."""

    def loss(weights: np.ndarray) -> float:
        margins = (2 * is_so - 1) * (weights[0] + signals @ weights[1:])
        return np.logaddexp(0, -margins).sum() + shrink * weights[1:] @ weights[1:]

    return minimize(loss, np.zeros(1 + signals.shape[1])).x


def auc(scores: np.ndarray, is_so: np.ndarray) -> float:
    return mannwhitneyu(scores[is_so], scores[~is_so]).statistic / is_so.sum() / (~is_so).sum()


def report(name: str, rows: Sequence[dict[str, str]], label: str) -> None:
    names = getattr(fitted, name).weights
    signals = np.array([[fitted.log_odds(float(row[each])) for each in names] for row in rows])
    is_so = np.array([row["label"] == label for row in rows])
    groups = np.array([row["group"] for row in rows])
    scores = np.zeros(len(rows))
    for held in (groups == each for each in set(groups)):
        weights = fit(signals[~held], is_so[~held])
        scores[held] = weights[0] + signals[held] @ weights[1:]
    bias, *rest = fit(signals, is_so).round(2).tolist()
    print(f"{name} = Regression({bias}, {dict(zip(names, rest, strict=True))})")
    print(f"  {len(rows)} rows. AUC with each group held out: {auc(scores, is_so):.2f}")


def main() -> None:
    options = labelled("options.tsv")
    report("ACCEPTED", labelled("signals.tsv"), "accept")
    report("TUNED_ACCEPTED", labelled("tuned.tsv"), "accept")
    report("OTHERS_ACCEPTED", labelled("other_languages.tsv"), "accept")
    report("RIGHT", options, "right")
    report("PLAUSIBLE", [row for row in options if row["label"] != "right"], "plausible")


if __name__ == "__main__":
    main()
