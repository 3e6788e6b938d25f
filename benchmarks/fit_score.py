"""Fits the weights of `score` in checks/fitted.py to judged items, and says how well they rank others."""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.stats import mannwhitneyu

from spacy_qgen.checks.fitted import WEIGHTS, log_odds

LABELS = Path(__file__).with_name("score_labels.tsv")
_SHRINK = 1.0


def fit(signals: np.ndarray, is_accepted: np.ndarray) -> np.ndarray:
    """The bias, and then each weight."""

    def loss(weights: np.ndarray) -> float:
        margins = (2 * is_accepted - 1) * (weights[0] + signals @ weights[1:])
        return np.logaddexp(0, -margins).sum() + _SHRINK * weights[1:] @ weights[1:]

    return minimize(loss, np.zeros(1 + signals.shape[1])).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "labels", type=Path, nargs="?", default=LABELS, help="document, label and each signal"
    )
    with parser.parse_args().labels.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    signals = np.array([[log_odds(float(row[name])) for name in WEIGHTS] for row in rows])
    is_accepted = np.array([row["label"] == "accept" for row in rows])
    documents = np.array([row["document"] for row in rows])
    scores = np.zeros(len(rows))
    for held in (documents == each for each in set(documents)):
        weights = fit(signals[~held], is_accepted[~held])
        scores[held] = weights[0] + signals[held] @ weights[1:]
    wins = mannwhitneyu(scores[is_accepted], scores[~is_accepted]).statistic
    bias, *fitted = fit(signals, is_accepted).round(2).tolist()
    print(f"BIAS = {bias}\nWEIGHTS = {dict(zip(WEIGHTS, fitted, strict=True))}")
    print(f"AUC with each document held out: {wins / is_accepted.sum() / (~is_accepted).sum():.2f}")


if __name__ == "__main__":
    main()
