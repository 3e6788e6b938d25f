"""A sentence as it stands, or with its target swapped for a distractor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...protocols import Draft, Target
from ...question import Question, Rejection
from ..settings import Settings
from . import cloze
from .distractors import find_distractors, may_have_distractors
from .offer import Offer
from .stock import Stock


def suits(stock: Stock, target: Target) -> bool:
    """True statements meet the terms of false ones, or their style would tell them apart."""
    return cloze.suits(stock, target) and may_have_distractors(stock, target, 1)


def complete(offers: Sequence[Offer], settings: Settings) -> Iterator[Question | Rejection]:
    swaps = iter(find_distractors([each for each in offers if not each.attempt.slot.is_true], settings, 1))
    for question, attempt, stock in offers:
        gap = cloze.gap_of(stock.outline, attempt.slot.target)
        question = replace(question, answer_start=None, answer_end=None)
        if attempt.slot.is_true:
            entities = attempt.check(Draft(text := gap.filled(gap.answer)))
            is_faithful = not isinstance(entities, Rejection)
            yield replace(question, text=text, answer="true", entities=entities) if is_faithful else entities
        elif (swap := next(swaps)) and gap.filled(swap[0]) not in stock.outline.text:
            meta = {**question.meta, "swapped": {"original": gap.answer, "replacement": swap[0]}}
            yield replace(question, text=gap.filled(swap[0]), answer="false", meta=meta)
        else:
            yield Rejection(question.text, "no_distractors")
