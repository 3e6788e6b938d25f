"""The plot of `compare`: what each system gains in faithfulness, and what it pays."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from spacy_qgen.research.evaluation.measures import Measures, summarize

from .compare_results import System

_PANELS = {
    "p_wne_all": "Wrong entity, % of questions",
    "second_p_wne_all": "The same, by the second NER",
    "p_ne": "Any entity, % of questions",
    "rougeL": "ROUGE-L",
}
# Each decoding's legend, colour, marker and offset from its system's line.
_STYLES = {
    "given": ("as the command asks", "#555555", "D", 0.0),
    "top": ("first beam", "#D55E00", "o", -0.15),
    "multi": ("multi-generation", "#0072B2", "s", 0.15),
}


def plot(systems: Mapping[System, Sequence[Measures]], path: Path) -> None:
    summaries = {system: summarize(measures) for system, measures in systems.items()}
    names = list(dict.fromkeys(name for name, _ in systems))
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    legend = {}
    for axes, (metric, title) in zip(
        figure.subplots(1, len(_PANELS), sharey=True), _PANELS.items(), strict=True
    ):
        for (name, decoding), summary in summaries.items():
            estimate = summary.get(metric)
            if estimate and estimate["value"] is not None and estimate["low"] is not None:
                text, colour, marker, offset = _STYLES[decoding]
                place = names.index(name) + offset
                axes.hlines(place, 100 * estimate["low"], 100 * (estimate["high"] or 0), colour)
                (legend[text],) = axes.plot(100 * estimate["value"], place, marker, color=colour)
        axes.set_title(title, fontsize=10)
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.set_xlim(left=0)
        axes.grid(axis="x", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"All {len(next(iter(systems.values()))):,} test items, with 95% intervals", fontsize=11)
    figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
