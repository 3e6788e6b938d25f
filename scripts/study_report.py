"""Put the finished runs of `commonsense_study` into tables."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy

from spacy_qgen.research.evaluation.estimates import Estimate
from spacy_qgen.research.evaluation.tables import number

from .study_measure import BEAMS, DECODINGS, GREEDY, LATENT, OUTPUTS, PROBE
from .study_results import UNSEEN_SET, Result, at_diversity, gain, read, saved
from .study_runs import (
    ABLATED_SET,
    FULL,
    PARTS,
    PLAIN,
    RUNS,
    SEEDS,
    SHORT,
    TRAINED,
    UNTUNED,
    idle_parts,
    short_probes,
)
from .tables import bounded, table

_EXAMPLES = 5  # of each set
_PAPER = {"knowledge": -5.1, "disentangle": -16.3, "prefix": -6.6, "adversarial": -10.7}  # its table 4
_MEASURES = {"bleu4": "BLEU-4", "meteor": "METEOR", "rougeL": "ROUGE-L", "self_bleu": "Self-BLEU"}
_QA = {"qae": "QAE", "r_qae": "R-QAE", "qa_real": "Real on real", "qa_untrained": "Untrained on real"}
_INTRODUCTION = """# Results of `commonsense_study`

Each figure is the mean over a pair's three drafts, before the guard, with its 95% interval over pairs.
Differences are paired. `greedy` writes one draft. `latent` samples z_e, and the others take its mean.
"""
Results = dict[tuple[str, str], Result]  # of one test set, by system and decoding


def quality_rows(results: Results) -> Iterator[list[str]]:
    for (system, decoding), result in results.items():
        cells = [bounded(result.summary[name]) if name in result.summary else "" for name in _MEASURES]
        full = results.get((FULL, decoding)) if system != FULL else None
        yield [
            f"`{decoding}`",
            f"`{system}`",
            *cells,
            bounded(gain(full.rouges, result.rouges)) if full else "",
        ]


def at_equal_diversity(results: Results) -> Iterator[str]:
    if (full := results.get((FULL, LATENT))) is None:
        return
    for system in (UNTUNED, PLAIN):
        curve = [own for (name, decoding), own in results.items() if name == system and decoding != BEAMS]
        if (rouges := at_diversity(curve, full.self_bleu)) is not None:
            lead = bounded(gain(full.rouges, rouges))
            yield f"At the self-BLEU of `{LATENT}`, the full model's lead over `{system}` is {lead}.\n"
        elif curve:
            yield f"No temperature of `{system}` is as varied as `{LATENT}`.\n"


def ablation_rows(runs: Path) -> Iterator[list[str]]:
    def results(name: str, decoding: str) -> list[Result]:
        found = (read(runs, f"{name}_{seed}", decoding).get(ABLATED_SET) for seed in SEEDS)
        return list(filter(None, found))

    probes = short_probes(runs)
    idle = idle_parts(probes)
    for part in PARTS:
        row = [f"`no_{part}`", f"{_PAPER[part]}"]
        both = [(results(f"no_{part}", each), results(SHORT, each)) for each in (GREEDY, LATENT)]
        if part in idle:
            yield [*row, "not tested", "", "", "", ""]
        elif any(len(each) < len(SEEDS) for each in (probes, *both[0], *both[1])):
            yield [*row, "not finished", "", "", "", ""]
        else:
            bleus = (fmean(each.self_bleu for each in side) for side in both[1])
            yield [
                *row,
                *_change(*both[0]),
                *_change(*both[1]),
                ", against ".join(number("", b) for b in bleus),
            ]


def _change(ablated: list[Result], whole: list[Result]) -> list[str]:
    """As a share of the whole model's ROUGE-L: over both seeds, and for each."""
    own, other = (numpy.array([each.rouges for each in side]) for side in (ablated, whole))
    own, other = own / other.mean(), other / other.mean()
    each_seed = ", ".join(number("", value) for value in (own - other).mean(1))
    return [bounded(gain(own.mean(0), other.mean(0))), each_seed]


def probe_rows(runs: Path) -> Iterator[list[str]]:
    for name in (FULL, *(f"{SHORT}_{seed}" for seed in SEEDS)):
        for test_set, probe in saved(runs, name, PROBE).items():
            losses = (_nats(probe["swap"][each]) for each in ("own", "contexts", "graphs"))
            accuracies = ["", "", ""]
            if record := probe["record"]:
                accuracies = [bounded(record["first"]), bounded(record["later"]), str(record["updates"])]
            yield [f"`{name}`", test_set, *losses, *accuracies]


def _nats(estimate: Estimate) -> str:
    return f"{estimate['value']:.2f} ({estimate['low']:.2f} to {estimate['high']:.2f})"


def example_rows(result: Result) -> Iterator[list[str]]:
    for item, own in zip(result.items[::OUTPUTS], result.texts()[:_EXAMPLES], strict=False):
        yield [f"`{item['id']}`", *(text.replace("|", r"\|") for text in own)]


def report(runs: Path, scores: Path) -> str:
    by_set: dict[str, Results] = {}
    for decoding in DECODINGS:
        for system in (FULL, UNTUNED, PLAIN):
            for name, result in read(runs, system, decoding).items():
                by_set.setdefault(name, {})[system, decoding] = result
    parts = [_INTRODUCTION]
    if any("meteor_no_synonyms" in r.items[0] for results in by_set.values() for r in results.values()):
        parts.append("METEOR is without synonyms, since NLTK had no WordNet.\n")
    for name, results in sorted(by_set.items()):
        header = ("Decoding", "System", *_MEASURES.values(), "The full model's lead in ROUGE-L")
        parts.append(f"## {name}, {len(next(iter(results.values())).rouges)} pairs\n")
        parts += [table(header, quality_rows(results)), *at_equal_diversity(results)]
    changes = ("The paper's", f"Ours, `{GREEDY}`", "Each seed", f"Ours, `{LATENT}`", "Each seed")
    parts += [
        f"## Ablations on {ABLATED_SET}\n",
        f"The change in ROUGE-L, in % of that of `{SHORT}`: every part, with their decoder and budget.\n",
    ]
    parts.append(table(("Ablation", *changes, "Self-BLEU"), ablation_rows(runs)))
    swaps = ("Loss of a reference, nats", "Rise under another's e_ac", "Rise under another's graph")
    accuracies = ("Discriminator's accuracy at first", "Its accuracy later", "Its updates")
    parts += ["## Whether the parts act\n", table(("System", "Set", *swaps, *accuracies), probe_rows(runs))]
    if scores.exists():
        rows = (
            [each["set"], *(bounded(each["metrics"][name]) for name in _QA)]
            for each in json.loads(scores.read_bytes())["results"]
        )
        parts += ["## QAE and R-QAE of the full model\n", table(("Set", *_QA.values()), rows)]
    shown = (result for name, result in read(runs, FULL, LATENT).items() if name != UNSEEN_SET)
    examples = (row for result in shown for row in example_rows(result))
    parts += ["## The full model on the first pairs of each set\n", table(("Pair", "1", "2", "3"), examples)]
    return "\n".join(parts)


def main() -> None:
    if not read(RUNS, FULL, GREEDY):
        sys.exit(f"Error: {RUNS} lacks the full model. Run: python -m spacy project run commonsense_study")
    (RUNS / "results.md").write_text(report(RUNS, TRAINED / "scores.json"), encoding="utf-8")
    print(f"Wrote {RUNS / 'results.md'}")


if __name__ == "__main__":
    main()
