"""A short question with its key among three distractors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ..ask.settings import Settings
from ..protocols import Target
from ..question import Question, Rejection
from .distractors import find_distractors, may_have_distractors
from .offer import Offer
from .peers import Stock

_DISTRACTORS = 3
_HAS_MANY_ANSWERS = regex.compile(
    r"(?i)\b(?:an example|one (?:of|\w+ of)|another|an? (?:type|kind|form) of)\b"
)


def suits(stock: Stock, target: Target) -> bool:
    return may_have_distractors(stock, target, _DISTRACTORS)


def complete(offers: Sequence[Offer], settings: Settings) -> Iterator[Question | Rejection]:
    for offer, choices in zip(offers, find_distractors(offers, settings, _DISTRACTORS), strict=True):
        question = offer.question
        if cue := _HAS_MANY_ANSWERS.search(question.text):
            yield Rejection(question.text, "ambiguous", cue[0])
        elif len(choices) < _DISTRACTORS or question.answer is None:
            yield Rejection(question.text, "no_distractors")
        else:
            choices.append(question.answer)
            offer.rng(settings.seed, "order").shuffle(choices)
            yield replace(question, choices=tuple(choices))
