"""A sentence as it stands, or with its target swapped for a distractor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.settings import Settings
from ..protocols import Draft, Target
from ..question import Question, Rejection
from . import cloze
from .distractors import find_distractors, may_have_distractors
from .offer import Offer
from .peers import Stock


def suits(stock: Stock, target: Target) -> bool:
    return cloze.suits(stock, target) and may_have_distractors(stock, target, 1)


def complete(offers: Sequence[Offer], settings: Settings) -> Iterator[Question | Rejection]:
    """Only sentences that could be false are used, so no failure upsets the balance, and no style tells."""
    for offer, swaps in zip(offers, find_distractors(offers, settings, 1), strict=True):
        gap = cloze.gap_of(offer.stock.outline, offer.target)
        question = replace(offer.question, answer_start=None, answer_end=None)
        if not swaps or gap.filled(swaps[0]) in offer.stock.outline.text:
            yield Rejection(question.text, "no_distractors")
        elif not _is_truth_due(offer, settings.seed):
            meta = {**question.meta, "swapped": {"original": gap.answer, "replacement": swaps[0]}}
            yield replace(question, text=gap.filled(swaps[0]), answer="false", meta=meta)
        elif isinstance(found := offer.attempt.check(Draft(gap.filled(gap.answer))), Rejection):
            yield found
        else:
            yield replace(question, text=gap.filled(gap.answer), answer="true", entities=found)


def _is_truth_due(offer: Offer, seed: int) -> bool:
    answers = [question.answer for question in offer.kept if question.kind == "true_false"]
    lead = answers.count("true") - answers.count("false")
    return lead < 0 if lead else offer.rng(seed, "truth").random() < 0.5
