"""How hard a test set is for keyword search, and why it is short if it is."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from .collection import Collection
from .queries import Query

DEPTH = 10


class Figures(NamedTuple):
    """Unanswerable queries have only a count."""

    queries: int
    overlap: float | None = None
    recall: float | None = None
    mrr: float | None = None


@dataclass(frozen=True)
class Summary:
    chunks: int
    styles: Mapping[str, Figures]  # with the whole set under "all"
    missing: Mapping[str, int]  # by style
    rejected: Mapping[str, int]  # drafts, by reason

    def __str__(self) -> str:
        head = f"Style         Queries  Word overlap  BM25 recall@{DEPTH}  BM25 MRR@{DEPTH}"
        lines = [f"{self.styles['all'].queries:,} queries on {self.chunks:,} chunks.", head]
        for style, own in self.styles.items():
            scores = "" if own.overlap is None else f"{own.overlap:>14.0%}{own.recall:>16.0%}{own.mrr:>13.2f}"
            lines.append(f"{style:<13}{own.queries:>8,}{scores}")
        if self.missing:
            lines.append(f"Missing: {listed(self.missing)}. The corpus gave no more that passed the checks.")
        if self.rejected:
            lines.append(f"Rejected drafts: {listed(self.rejected)}.")
        return "\n".join(lines)


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(counts).most_common())


def summarize(
    corpus: Collection, queries: Sequence[Query], quotas: Mapping[str, int], reasons: Iterable[str]
) -> Summary:
    scores = {each: _scores(corpus, each) for each in queries if each.facts}

    def figures(own: Sequence[Query]) -> Figures:
        rows = (scores[each] for each in own if each in scores)
        return Figures(len(own), *map(fmean, zip(*rows, strict=True)))

    counts = Counter(each.style for each in queries)
    styles = {
        style: figures([each for each in queries if each.style == style]) for style in quotas if counts[style]
    }
    return Summary(
        len(corpus.chunks), styles | {"all": figures(queries)}, Counter(quotas) - counts, Counter(reasons)
    )


def _scores(corpus: Collection, query: Query) -> tuple[float, float, float]:
    found, relevant = (
        corpus.index.search(query.text, DEPTH, query.lang),
        {*query.sources, *query.also_relevant},
    )
    return query.overlap, len(relevant.intersection(found)) / len(relevant), reciprocal_rank(found, relevant)


def reciprocal_rank(found: Iterable[int], relevant: Container[int]) -> float:
    return next((1 / rank for rank, place in enumerate(found, 1) if place in relevant), 0)
