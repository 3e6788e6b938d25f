"""The step that holds each question and its key against the text: roles, negation, "nearly" and units."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..ask.records import Case, Item, Task, Verdict, Verifier
from ..lang.en.asides import SEE_EXHIBIT
from ..question import Rejection
from ..text.marks import BLANK
from ..text.passages import Span

HOLDS = 0.5


def check_support(verifier: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    """The whole passage must bear it out, since a later sentence may take back what the evidence says.

    Evidence that does not bear it out alone is widened.
    """
    cases = [Case(item.task, *asked_in(item), premise_for(item)) for item in items]
    verdicts = list(map(supported, items, verifier(cases)))
    narrow = {
        place: case._replace(premise=premise)
        for place, (case, verdict) in enumerate(zip(cases, verdicts, strict=True))
        if isinstance(verdict, Item) and (premise := premise_of(case.task, verdict.evidence)) != case.premise
    }
    for place, chance in zip(narrow, verifier(list(narrow.values())), strict=True):
        if not math.isnan(chance):
            item = items[place]
            evidence = item.evidence if chance >= HOLDS else _widened(item)
            verdicts[place] = replace(item, evidence=evidence, signals={**item.signals, "support": chance})
    yield from verdicts


def check_evidence(verifier: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    """The evidence must bear it out, alone or else widened."""

    def verdicts_on(own: Sequence[Item]) -> list[Verdict]:
        cases = [Case(item.task, *asked_in(item), premise_of(item.task, item.evidence)) for item in own]
        return list(map(supported, own, verifier(cases)))

    verdicts = dict(enumerate(verdicts_on(items)))
    wider = {
        place: replace(item, evidence=_widened(item))
        for place, item in enumerate(items)
        if isinstance(verdicts[place], Rejection) and _widened(item) != item.evidence
    }
    yield from (verdicts | dict(zip(wider, verdicts_on(list(wider.values())), strict=True))).values()


def _widened(item: Item) -> tuple[Span, ...]:
    """With the sentences before it, which most often say who or what it speaks of."""
    before = [span for span in item.task.sentences if span < item.evidence[-1] and span not in item.evidence]
    return tuple(sorted({*item.evidence, *before[-2:]}))


def supported(item: Item, chance: float) -> Verdict:
    if math.isnan(chance):
        return Rejection(item.text, "unverified", "the model's check said neither yes nor no")
    if chance < HOLDS:
        said = " … ".join(item.task.source.outline.line(*span) for span in item.evidence[:3])
        detail = f"the text does not bear out the question with the answer {item.answer!r}. It says: {said}"
        return Rejection(item.text, "unsupported", detail)
    return replace(item, signals={**item.signals, "support": chance})


def asked_in(item: Item) -> tuple[str, str]:
    """Its question and key. Where the key is part of a masked name, both take in the rest of that name."""
    key, whole = item.answer or "", item.task.whole_answer
    if not whole or key not in whole:
        return item.text, key
    return item.text.replace(whole.replace(key, BLANK, 1), BLANK), whole


def premise_of(task: Task, spans: Iterable[Span]) -> str:
    """The sentences on one line, after the headings that say what they are about."""
    outline = task.source.outline
    lines = (SEE_EXHIBIT.sub("", outline.line(*span)) for span in sorted({*task.headings, *spans}))
    return " ".join(line if line[-1:] in '.?!:”"»“。！？؟' else f"{line}." for line in lines)


def premise_for(item: Item) -> str:
    """The whole passage, since a later sentence may take back what the evidence says."""
    task = item.task
    if task.kind.is_quoted:
        task = replace(task, passage=task.source.outline.around(task.target.start, task.target.end))
    return premise_of(task, [*task.sentences, *item.evidence])
