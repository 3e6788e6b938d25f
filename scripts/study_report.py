"""Put the finished runs of `commonsense_study` into tables."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy
from spacy.util import minibatch

from spacy_qgen.research.evaluation.estimates import Estimate, mean, rate
from spacy_qgen.research.evaluation.measures import by_pair, summarize
from spacy_qgen.research.evaluation.tables import number

from .study_measure import OUTPUTS
from .study_runs import ABLATED_SET, ABLATIONS, FULL, PLAIN, RUNS, SHORT, TRAINED, UNTUNED
from .tables import bounded, table

_EXAMPLES = 5  # of each set
_COLUMNS = (
    "System",
    "BLEU-4",
    "METEOR",
    "ROUGE-L",
    "ROUGE-L less the first row's",
    "Self-BLEU",
    "Distinct-2",
)
_QA = {"qae": "QAE", "r_qae": "R-QAE", "qa_real": "Real on real", "qa_untrained": "Untrained on real"}
_INTRODUCTION = """# Results of `commonsense_study`

Each figure is the mean over a pair's three drafts, before the guard, with its 95% interval over pairs.
Differences are paired. A plain prefix at temperature 0 writes one draft.
"""


@dataclass(frozen=True)
class Result:
    """Of one run, on one test set."""

    label: str
    items: list[dict[str, Any]]  # each pair's outputs in turn
    temperature: float = 0.0
    swap: dict[str, Estimate] | None = None

    def summary(self) -> dict[str, Estimate]:
        measures = [{k: v for k, v in item.items() if k not in ("id", "prediction")} for item in self.items]
        return summarize(measures, OUTPUTS)

    def gain_over(self, other: "Result") -> Estimate:
        both = zip(*(by_pair(each.items, "rougeL", OUTPUTS) for each in (self, other)), strict=True)
        return mean([fmean(own) - fmean(theirs) for own, theirs in both if own and theirs])

    def first_only(self) -> "Result":
        kept = [
            {} if place % OUTPUTS else {k: v for k, v in item.items() if k not in ("self_bleu", "distinct2")}
            for place, item in enumerate(self.items)
        ]
        return replace(self, label=f"{self.label}, first beam", items=kept)

    def texts(self) -> list[list[str]]:
        return [
            [item["prediction"] for item in own if item["prediction"]]
            for own in minibatch(self.items, OUTPUTS)
        ]


def read(runs: Path, name: str) -> dict[str, list[Result]]:
    """By test set, and empty if the run is not finished."""
    found: dict[str, list[Result]] = {}
    file = runs / name / "scores.json"
    for each in json.loads(file.read_bytes())["results"] if file.exists() else ():
        label = f"`{name}`" + f", temperature {each['temperature']}" * (name == PLAIN)
        result = Result(label, each["items"], each["temperature"], each.get("swap"))
        found.setdefault(each["set"], []).append(result)
    return found


def quality_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        summary = result.summary()
        cells = {name.removesuffix("_no_synonyms"): bounded(each) for name, each in summary.items()}
        cells["gain"] = "" if result is results[0] else bounded(result.gain_over(results[0]))
        names = ("bleu4", "meteor", "rougeL", "gain", "self_bleu", "distinct2")
        yield [result.label, *(cells.get(name, "") for name in names)]


def at_equal_rouge(full: Result, plain: Sequence[Result]) -> str:
    """Between the temperatures on either side. At 0, three drafts would be the same."""
    summaries = [(each.summary(), each.temperature) for each in plain]
    curve = sorted((own["rougeL"]["value"], own["self_bleu"]["value"] if t else 1.0) for own, t in summaries)
    rouges, bleus = numpy.array(curve, float).T
    own = full.summary()["rougeL"]["value"] or 0.0
    if not rouges[0] <= own <= rouges[-1]:
        side = "above" if own > rouges[-1] else "below"
        return f"The full model's ROUGE-L is {side} the plain prefix's at every temperature.\n"
    bleu = number("", float(numpy.interp(own, rouges, bleus)))
    return f"At the full model's ROUGE-L, plain sampling has a self-BLEU of {bleu}, by interpolation.\n"


def latent_row(name: str, result: Result) -> list[str]:
    assert result.swap
    changed = [len(set(own)) > 1 for own in result.texts()]
    own, rise = result.swap["own"], result.swap["rise"]
    cells = [f"{own['value']:.2f}", f"{rise['value']:.2f} ({rise['low']:.2f} to {rise['high']:.2f})"]
    return [name, result.label, bounded(rate(sum(changed), len(changed))), *cells]


def example_rows(result: Result) -> Iterator[list[str]]:
    for item, own in zip(result.items[::OUTPUTS], result.texts()[:_EXAMPLES], strict=False):
        yield [f"`{item['id']}`", *(text.replace("|", r"\|") for text in own)]


def report(runs: Path, scores: Path) -> str:
    found = {name: read(runs, name) for name in (FULL, UNTUNED, PLAIN, *ABLATIONS)}
    missing = [name for name, own in found.items() if not own]
    parts = [_INTRODUCTION, f"Not finished: {', '.join(missing)}.\n" * bool(missing)]
    for name, (full,) in found[FULL].items():
        if "meteor" not in full.summary() and len(parts) == 2:
            parts.append("METEOR is without synonyms, since NLTK had no WordNet.\n")
        untuned, plain = found[UNTUNED].get(name, []), found[PLAIN].get(name, [])
        results = [full, *untuned, *(each.first_only() for each in untuned), *plain]
        parts += [f"## {name}, {len(full.items) // OUTPUTS} pairs\n", table(_COLUMNS, quality_rows(results))]
        parts.append(at_equal_rouge(full, plain) if plain else "")
    ablations = [own for name in ABLATIONS for own in found[name].get(ABLATED_SET, [])]
    if found[SHORT]:
        parts += [f"## Ablations on {ABLATED_SET}\n", "`short` is the full model at their budget.\n"]
        parts.append(table(_COLUMNS, quality_rows(ablations)))
    probed = [
        *((name, own[0]) for name, own in found[FULL].items()),
        *((ABLATED_SET, own) for own in ablations),
    ]
    header = (
        "Set",
        "System",
        "Pairs whose wording changes with z_e, %",
        "Loss of a reference, nats",
        "Rise under another passage's z_u",
    )
    parts += ["## The latents\n", table(header, (latent_row(*both) for both in probed))]
    if scores.exists():
        rows = (
            [each["set"], *(bounded(each["metrics"][name]) for name in _QA)]
            for each in json.loads(scores.read_bytes())["results"]
        )
        parts += ["## QAE and R-QAE of the full model\n", table(("Set", *_QA.values()), rows)]
    examples = (row for own in found[FULL].values() for row in example_rows(own[0]))
    parts += ["## The full model on the first pairs of each set\n", table(("Pair", "1", "2", "3"), examples)]
    return "\n".join(filter(None, parts))


def main() -> None:
    if not read(RUNS, FULL):
        sys.exit(f"Error: {RUNS} lacks the full model. Run: python -m spacy project run commonsense_study")
    (RUNS / "results.md").write_text(report(RUNS, TRAINED / "scores.json"), encoding="utf-8")
    print(f"Wrote {RUNS / 'results.md'}")


if __name__ == "__main__":
    main()
