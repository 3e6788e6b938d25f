"""A sentence as it stands, or with its target swapped for a distractor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Dismissal, Item, Source, Verdict
from ..ask.settings import Settings
from ..checks.faithful import guard
from ..protocols import Target
from ..question import Rejection
from . import cloze
from .distractors import find_distractors, may_have_distractors


def suits(source: Source, target: Target) -> bool:
    return cloze.suits(source, target) and may_have_distractors(source.peers, target, 1)


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    """Only sentences that could be false are used, so no failure upsets the balance, and no style tells."""
    for item, swaps in zip(items, find_distractors(items, settings, 1), strict=True):
        outline = item.task.source.outline
        gap = cloze.gap_of(outline, item.task.target)
        if not swaps or gap.filled(swaps[0]) in outline.text:
            yield Dismissal(item.text, "no_distractors")
        elif isinstance(found := guard(item.task, gap.filled(gap.answer), settings), Rejection):
            yield found
        else:
            meta = {**item.meta, "swapped": {"original": gap.answer, "replacement": swaps[0]}}
            true = replace(item, text=gap.filled(gap.answer), answer="true", answer_span=None, entities=found)
            false = replace(item, text=gap.filled(swaps[0]), answer="false", answer_span=None, meta=meta)
            is_true_first = item.rng(settings.seed, "truth").random() < 0.5
            yield replace(item, variants=(true, false) if is_true_first else (false, true))
