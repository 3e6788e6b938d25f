"""A short question with its key among three distractors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Dismissal, Item, Source, Verdict
from ..ask.settings import Settings
from ..lang.en.questions import HAS_MANY_ANSWERS
from ..protocols import Target
from ..question import Rejection
from .distractors import find_distractors, may_have_distractors

_DISTRACTORS = 3


def suits(source: Source, target: Target) -> bool:
    return may_have_distractors(source.peers, target, _DISTRACTORS)


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    for item, choices in zip(items, find_distractors(items, settings, _DISTRACTORS), strict=True):
        if cue := HAS_MANY_ANSWERS.search(item.text):
            yield Rejection(item.text, "ambiguous", cue[0])
        elif len(choices) < _DISTRACTORS or item.answer is None:
            yield Dismissal(item.text, "no_distractors")
        else:
            choices.append(item.answer)
            item.rng(settings.seed, "order").shuffle(choices)
            yield replace(item, choices=tuple(choices))
