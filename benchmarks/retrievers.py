"""Whether generated queries rank retrievers as people's own do, on passages of Natural Questions."""

import argparse
import csv
import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from scipy.stats import bootstrap
from spacy.util import minibatch
from transformers import AutoModel

from spacy_qgen.models.hub import find_checkpoint, load_tokenizer, quiet
from spacy_qgen.retrieval.bm25 import Bm25, word_overlap
from spacy_qgen.retrieval.summary import DEPTH, reciprocal_rank

# With the words that each wants before a query and before a passage.
_EMBEDDERS = {
    "sentence-transformers/all-MiniLM-L6-v2": ("", ""),
    "intfloat/e5-small-v2": ("query: ", "passage: "),
}
_MAX_TOKENS = 256
Queries = Sequence[tuple[str, int]]  # each with its passage's place


class Embedder:
    def __init__(self, name: str, texts: Sequence[str], cache: Path) -> None:
        folder, self._marks = find_checkpoint(name), _EMBEDDERS[name]
        with quiet():
            self._tokenizer, self._model = load_tokenizer(folder), AutoModel.from_pretrained(folder)
        if not cache.exists():
            np.save(cache, self._vectors([self._marks[1] + each for each in texts]))
        self._passages = np.load(cache)

    def search(self, query: str, count: int) -> list[int]:
        return list(np.argsort(-self._passages @ self._vectors([self._marks[0] + query])[0])[:count])

    @torch.inference_mode()
    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        order, rows = np.argsort(list(map(len, texts))), []
        for own in minibatch((texts[at] for at in order), 8):
            batch = self._tokenizer(
                own, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
            )
            states = self._model(**batch).last_hidden_state * batch.attention_mask[..., None]
            rows.append(torch.nn.functional.normalize(states.sum(1)).numpy())
        return np.concatenate(rows)[np.argsort(order)]


def read_passages(path: Path) -> dict[str, dict[str, Any]]:
    """QED's rows, by an id, with each paragraph once."""
    rows = {
        row["paragraph_text"]: row for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    }
    return {f"p{place}": row for place, row in enumerate(rows.values())}


def read_queries(folder: Path, places: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    """Each with the passage that it was written on, since people's have no other label."""
    texts = {
        row["_id"]: row["text"]
        for row in map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines())
    }
    for name, passage, _ in list(
        csv.reader((folder / "qrels/test.tsv").read_text().splitlines(), delimiter="\t")
    )[1:]:
        if name in texts:
            yield texts.pop(name), places[passage]


def report(
    name: str, queries: Queries, texts: Sequence[str], retrievers: Mapping[str, Bm25 | Embedder]
) -> None:
    ranks = {
        label: np.array([reciprocal_rank(each.search(query, DEPTH), [place]) for query, place in queries])
        for label, each in retrievers.items()
    }
    overlap = fmean(word_overlap(query, texts[place]) for query, place in queries)
    scores = ", ".join(f"{label} {each.mean():.3f}" for label, each in ranks.items())
    print(f"{name}: {len(queries)} queries, word overlap {overlap:.1%}. MRR@{DEPTH}: {scores}")
    for first, second in combinations(ranks, 2):
        gaps = ranks[second] - ranks[first]
        low, high = bootstrap([gaps], np.mean, method="percentile", rng=0).confidence_interval
        print(f"  {second} less {first}: {gaps.mean():+.3f} (95%: {low:+.3f} to {high:+.3f})")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("qed", type=Path, help="qed-dev.jsonlines.gz")
    arguments.add_argument(
        "sets", type=Path, nargs="*", help="BEIR folders. With none, the corpus is printed."
    )
    arguments.add_argument("--cache", type=Path, default=Path(), help="a folder for the passages' vectors")
    given = arguments.parse_args()
    rows = read_passages(given.qed)
    if not given.sets:
        for name, row in rows.items():
            print(json.dumps({"id": name, "title": row["title_text"], "text": row["paragraph_text"]}))
        return
    texts = [f"{row['title_text']}\n{row['paragraph_text']}" for row in rows.values()]
    people = [(row["question_text"], place) for place, row in enumerate(rows.values())]
    retrievers: dict[str, Bm25 | Embedder] = {"BM25": Bm25(texts)}
    for name in _EMBEDDERS:
        retrievers[Path(name).name] = Embedder(name, texts, given.cache / f"{Path(name).name}.npy")
    sets = {
        each: list(read_queries(each, {name: place for place, name in enumerate(rows)}))
        for each in given.sets
    }
    asked = {place for _, place in sets[given.sets[0]]}
    report("People, on all passages", people, texts, retrievers)
    report("People, on those of the first set", [people[place] for place in sorted(asked)], texts, retrievers)
    for folder, queries in sets.items():
        report(str(folder), queries, texts, retrievers)


if __name__ == "__main__":
    main()
