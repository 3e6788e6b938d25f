"""Write the finished runs of `compare` as one table, beside the paper's figures, and as a plot."""

import csv
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from spacy_qgen.research.evaluation.measures import Measures, summarize
from spacy_qgen.research.evaluation.tables import number

from .compare_plot import plot
from .compare_results import (
    POOLED,
    RUNS,
    SYSTEMS,
    UNTUNED,
    Contrast,
    Results,
    System,
    has_entity,
    has_second_wrong,
    has_wrong,
    has_wrong_or_leak,
    read_results,
)
from .fetch_assets import SOURCES
from .prepare_corpora import TEST_SETS
from .tables import bounded, table

Paper = Mapping[tuple[str, str, str], Mapping[str, str]]  # by set, system and decoding
_SPANCOPY = [("spancopy", "top"), ("spancopy_global_relevance", "top")]
_OURS = (
    "System", "Coverage", "ROUGE-1 / 2", "ROUGE-L", "Cosine", "PPL", "P_ne", "Wrong / with entity", "P_wne",
    "P_wne of all", "Second NER: wrong / with entity", "Leaked", "Entity P / R / F1",
)  # fmt: skip
_THEIRS = ("Paper: ROUGE-L", "P_ne", "P_wne", "F1")
_CONTRASTS = (
    "System", "Against", "Wrong", "Wrong, second NER", "Wrong or leaked", "With an entity", "ROUGE-L",
    "Entity F1",
)  # fmt: skip
_INTRODUCTION = """# Results of `compare`

Written by `python -m spacy project run compare`. Rates are in percent, with 95% intervals in brackets.
`+ multi` is multi-generation, and the other rows take the first beam. The last four columns are those of
"Open-World Factually Consistent Question Generation" for PEGASUS-large on its own, larger sets. Its P_wne
for multi-generation fits `P_wne of all`, and its other rows fit `P_wne`. `Leaked` counts questions with a
word of the `rare_word` model's pool that their passage lacks. The other systems write one only by chance.
"""
_MIRROR = """The data came from a mirror that holds parts of the sets, so its ELI5 files were split anew.
ELI5's economics and law questions stand in for AskEconomics and AskLegal.
"""
_PAIRED = """## Paired tests

Counts of questions, the baseline's first, with the p-value of McNemar's exact test. The last two columns are
changes in points.
"""


def label(system: System) -> str:
    name, decoding = system
    return "untuned Flan-T5" if name == UNTUNED else f"`{name}`" + " + multi" * (decoding == "multi")


def result_rows(results: Results, paper: Paper) -> Iterator[list[str]]:
    for name, systems in results.items():
        size = len(next(iter(systems.values())))
        yield [f"**{name}**, {size:,} items", *[""] * (len(_OURS) + len(_THEIRS) - 1)]
        for system in (*SYSTEMS, *_SPANCOPY):
            theirs = paper.get((name, *system))
            if system in systems or (theirs and system in _SPANCOPY):
                ours = _our_cells(systems[system]) if system in systems else [""] * (len(_OURS) - 1)
                yield [label(system), *ours, *(_their_cells(theirs) if theirs else [""] * len(_THEIRS))]


def contrast_rows(results: Results) -> Iterator[list[str]]:
    plain, plain_multi = ("none", "top"), ("none", "multi")
    for name in (POOLED, "eli5"):
        systems = results.get(name, {})
        yield [f"**{name}**", *[""] * (len(_CONTRASTS) - 1)]
        for base in (base for base in (plain, plain_multi) if base in systems):
            for system in systems:
                if system[0] == UNTUNED or system == base or (base == plain_multi and system[1] == "top"):
                    continue
                both = Contrast(systems[base], systems[system])
                counts = map(both.counts, (has_wrong, has_second_wrong, has_wrong_or_leak, has_entity))
                cells = [f"{a} to {b}, p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}" for a, b, p in counts]
                changes = map(bounded, (both.change("rougeL"), both.f1_change()))
                yield [label(system), label(base), *cells, *changes]


def _our_cells(measures: Sequence[Measures]) -> list[str]:
    summary = summarize(measures)

    def values(*names: str) -> str:
        return " / ".join(number(name, summary[name]["value"]) for name in names)

    def counts(name: str) -> str:
        return f"{summary[name]['count']} / {summary[name]['total']}"

    if not any(measures):
        return [values("coverage"), *[""] * (len(_OURS) - 2)]
    return [
        values("coverage"),
        values("rouge1", "rouge2"),
        bounded(summary["rougeL"]),
        values("cosine"),
        values("perplexity"),
        values("p_ne"),
        counts("p_wne"),
        bounded(summary["p_wne"]),
        bounded(summary["p_wne_all"]),
        counts("second_p_wne"),
        str(summary["rare_words"]["count"]) if "rare_words" in summary else "",
        values("entity_precision", "entity_recall", "entity_f1"),
    ]


def _their_cells(row: Mapping[str, str]) -> list[str]:
    figures = [float(row["rougeL"]), float(row["p_ne"]), float(row["p_wne"]), 100 * float(row["entity_f1"])]
    return [f"{figure:.1f}" for figure in figures]


def report(results: Results, paper_file: Path, is_mirrored: bool) -> str:
    with paper_file.open(encoding="utf-8", newline="") as file:
        paper = {(row["set"], row["system"], row["decoding"]): row for row in csv.DictReader(file)}
    missing = dict.fromkeys(system[0] for system in SYSTEMS if system not in results[POOLED])
    parts = [
        _INTRODUCTION,
        _MIRROR * is_mirrored,
        f"Not finished: {', '.join(missing)}.\n" * bool(missing),
        table((*_OURS, *_THEIRS), result_rows(results, paper)),
        _PAIRED,
        table(_CONTRASTS, contrast_rows(results)),
    ]
    return "\n".join(filter(None, parts))


def main() -> None:
    results = read_results(RUNS, TEST_SETS)
    if not results[POOLED]:
        sys.exit(f"Error: {RUNS} has no finished run. Run: python -m spacy project run compare")
    text = report(results, Path("assets/paper.csv"), json.loads(SOURCES.read_bytes())["mirror"])
    (RUNS / "results.md").write_text(text, encoding="utf-8")
    plot(results[POOLED], RUNS / "results.png")
    print(f"Wrote {RUNS / 'results.md'} and {RUNS / 'results.png'}")


if __name__ == "__main__":
    main()
