"""Figures in Markdown tables."""

from collections.abc import Iterable, Sequence

from spacy_qgen.research.evaluation.estimates import Estimate
from spacy_qgen.research.evaluation.tables import number


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def bounded(estimate: Estimate) -> str:
    value, low, high = (number("", each) for each in (estimate["value"], estimate["low"], estimate["high"]))
    return value if estimate["low"] is None else f"{value} ({low} to {high})"
