"""Trains the critic's layer on model-labelled questions, writes it into the package, and tests it."""

import argparse
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import spacy

import spacy_qgen
from spacy_qgen.ask.records import Source, Task
from spacy_qgen.checks.critic import WEIGHTS
from spacy_qgen.checks.support import premise_of
from spacy_qgen.kinds.catalog import KINDS
from spacy_qgen.models.entailment import Entailment
from spacy_qgen.models.hub import ENTAILMENT
from spacy_qgen.protocols import Target
from spacy_qgen.text.grounds import grounds_of
from spacy_qgen.text.passages import Outline

from .fit_signals import auc, fit, labelled

_TARGETS = {"accept": 1.0, "wrong": -0.5}  # any other label is 0
_WRITTEN = 0.4  # the weight of a question that was written as an example, beside a real draft's
_SHRINK = 0.5


def ridge(states: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The bias, and then the weight of each feature."""
    mean, scale = np.average(states, 0, weights), states.std(0) * states.shape[1] ** 0.5
    features, middle = (states - mean) / scale, np.average(targets, weights=weights)
    duals = np.linalg.solve(features @ features.T + np.diag(_SHRINK / weights), targets - middle)
    slopes = features.T @ duals / scale
    return np.concatenate([[middle - mean @ slopes], slopes])


def written_texts(rows: Sequence[dict[str, str]]) -> Iterator[tuple[str, str, str]]:
    for row in rows:
        headings = "" if row["topic"] == "none" else row["topic"].replace(" >", ".") + ". "
        yield headings + row["evidence"], row["question"], row["answer"]


def draft_texts(rows: Sequence[dict[str, str]], sections: Path) -> Iterator[tuple[str, str, str]]:
    @cache
    def source_of(name: str) -> Source:
        ((doc, _),) = spacy_qgen.read(sections / name, spacy.blank("en"))
        return Source(Outline(doc))

    for row in rows:
        source = source_of(row["document"])
        grounds = grounds_of(source.outline, row["question"], row["answer"], most=2)
        passage = source.outline.of_sentences(grounds)
        task = Task(source, KINDS["short"], Target(passage.start, passage.end, 1.0), passage)
        yield premise_of(task, grounds), row["question"], row["answer"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", type=Path, help="a folder with the documents that drafts.tsv names")
    written, drafts = labelled("written.tsv.gz"), labelled("drafts.tsv")
    texts = [*written_texts(written), *draft_texts(drafts, parser.parse_args().sections)]
    states, rows = np.array(Entailment(ENTAILMENT).read(texts), float), [*written, *drafts]
    targets = np.array([_TARGETS.get(row["label"], 0.0) for row in rows])
    documents = np.array([row.get("document", "") for row in rows])
    weights = np.where(documents == "", _WRITTEN, 1.0)
    is_tuning, is_test = (np.char.startswith(documents, each) for each in ("tune/", "report/"))

    def trained(left_out: np.ndarray) -> np.ndarray:
        return ridge(states[~left_out], targets[~left_out], weights[~left_out])

    # Its output becomes log-odds by a line that is fitted on drafts which it has not seen.
    unseen = np.zeros(len(rows))
    for held in (documents == each for each in set(documents[is_tuning])):
        layer = trained(held | is_test)
        unseen[held] = layer[0] + states[held] @ layer[1:]
    shift, slope = fit(unseen[is_tuning, None], targets[is_tuning] == 1, shrink=0)
    layer = slope * trained(is_test)
    layer[0] += shift
    np.save(str(WEIGHTS), layer.astype(np.float32))

    scores, is_accepted = layer[0] + states[is_test] @ layer[1:], targets[is_test] == 1
    best = is_accepted[np.argsort(-scores)[: len(scores) // 3]]
    print(f"Trained on {len(written)} examples and {is_tuning.sum()} drafts.")
    print(f"On {len(scores)} other drafts the AUC is {auc(scores, is_accepted):.2f}.")
    print(f"Accepted: {is_accepted.mean():.0%} of them all, and {best.mean():.0%} of the best third.")


if __name__ == "__main__":
    main()
