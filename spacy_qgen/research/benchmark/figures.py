"""The trials' figures, with the quality of what each kept."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from rouge_score.rouge_scorer import RougeScorer
from spacy.language import Language

from ...reading.clean import CleanText
from ..evaluation.entities import count_entities
from ..evaluation.estimates import mean
from .cases import Case
from .trial import Trial

_ROWS = {
    "batch_size": ("Batch size", "{}"),
    "prompts": ("Prompts", "{:,}"),
    "prompts_per_second": ("Generation alone, prompts a second", "{:.3g}"),
    "generation_speed_up": ("  spacy-qgen is faster by", "{:.1f}x"),
    "seconds": ("Whole job, seconds", "{:.1f}"),
    "kept": ("Questions kept", "{:,}"),
    "questions_per_second": ("Whole job, kept questions a second", "{:.3g}"),
    "speed_up": ("  spacy-qgen is faster by", "{:.1f}x"),
    "unfaithful": ("With an entity that the passage lacks", "{:,}"),
    "rouge_l": ("ROUGE-L of those kept", "{:.1f}"),
    "rouge_l_gain": ("  spacy-qgen's gain, where both kept one", "{0[0]:+.1f} ({0[1]:+.1f} to {0[2]:+.1f})"),
    "peak_gb": ("Peak memory, GB", "{:.1f}"),
    "start_up": ("Start-up, seconds", "{:.1f}"),
}


def figures_of(trials: Sequence[Trial], cases: Sequence[Case], recognizer: Language) -> list[dict[str, Any]]:
    """The first trial is the product's."""
    rouges = [_rouge_l(trial, cases) for trial in trials]
    found: list[dict[str, Any]] = []
    for trial, rouge in zip(trials, rouges, strict=True):
        kept = sum(map(len, trial.questions))
        own: dict[str, Any] = {
            **{
                name: getattr(trial, name)
                for name in ("system", "batch_size", "prompts", "seconds", "start_up")
            },
            "prompts_per_second": _ratio(trial.prompts, trial.generation_seconds),
            "kept": kept,
            "questions_per_second": _ratio(kept, trial.seconds),
            "unfaithful": sum(_unfaithful(trial, cases, recognizer)),
            "rouge_l": fmean(rouge.values()) if rouge else None,
            "peak_gb": trial.peak_bytes and trial.peak_bytes / 1e9,
        }
        if found:
            own["generation_speed_up"] = _ratio(found[0]["prompts_per_second"], own["prompts_per_second"])
            own["speed_up"] = _ratio(found[0]["questions_per_second"], own["questions_per_second"])
            gain = mean([rouges[0][key] - value for key, value in rouge.items() if key in rouges[0]])
            own["rouge_l_gain"] = None if gain["low"] is None else (gain["value"], gain["low"], gain["high"])
        found.append(own)
    return found


def table_of(figures: Sequence[dict[str, Any]]) -> str:
    rows = [["", *(each["system"] for each in figures)]]
    for name, (label, form) in _ROWS.items():
        cells = ["" if each.get(name) is None else form.format(each[name]) for each in figures]
        rows += [[label, *cells]] if any(cells) else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])] for label, *cells in rows)
    return "\n".join("   ".join(line).rstrip() for line in lines)


def _ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above is not None and below else None


def _rouge_l(trial: Trial, cases: Sequence[Case]) -> dict[tuple[int, int], float]:
    scorer = RougeScorer(["rougeL"])
    return {
        (place, each.answer_index): 100
        * scorer.score(case.references[each.answer_index], each.text)["rougeL"].fmeasure
        for place, (case, questions) in enumerate(zip(cases, trial.questions, strict=True))
        for each in questions
        if case.references and each.answer_index is not None
    }


def _unfaithful(trial: Trial, cases: Sequence[Case], recognizer: Language) -> Iterator[bool]:
    for case, questions in zip(cases, trial.questions, strict=True):
        text = CleanText(case.document).text
        for each in questions:
            names = [entity.text for entity in recognizer(each.text).ents]
            # The chat writer sees a passage's headings too, which its entities may point into.
            spans = [(each.context_start, each.context_end), *((own.start, own.end) for own in each.entities)]
            seen = "\n".join(text[start:end] for start, end in spans)
            yield count_entities(seen, each.text, names, ())["wrong"] > 0
