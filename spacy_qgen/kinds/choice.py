"""A short question with its key among three distractors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ..ask.records import Dismissal, Item, Source, Verdict
from ..ask.settings import Settings
from ..checks.options import flaw_of_options, sets_key_apart
from ..lang.en.questions import HAS_MANY_ANSWERS
from ..protocols import Target
from ..question import Rejection
from . import guessed
from .distractors import find_distractors, may_have_distractors

_DISTRACTORS = 3


def suits(source: Source, target: Target) -> bool:
    return may_have_distractors(source.peers, target, _DISTRACTORS)


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    for item, wrong in zip(items, _distractors(items, settings), strict=True):
        # Only a verifier can show that no other example is among the options.
        if not settings.verifier and (cue := HAS_MANY_ANSWERS.search(item.text)):
            yield Rejection(item.text, "ambiguous", cue[0])
        elif len(wrong) < _DISTRACTORS or item.answer is None:
            # A writer that picks its own answers has another in its next draft.
            yield (Dismissal if item.task.answer else Rejection)(item.text, "no_distractors")
        else:
            yield _with_options(item, item.answer, combinations(wrong, _DISTRACTORS), settings)


def _with_options(item: Item, key: str, sets: Iterable[Sequence[str]], settings: Settings) -> Verdict:
    """With the first set of distractors among which nothing but the subject points to the key."""
    for others in sets:
        if settings.guesser and sets_key_apart(item.text, key, others):
            continue
        choices = [*others, key]
        item.rng(settings.seed, "order").shuffle(choices)
        if not flaw_of_options(item.text, key, choices):
            return replace(item, choices=tuple(choices))
    return Rejection(item.text, "flawed_options", "the right option stands out by its words or its length")


def _distractors(items: Sequence[Item], settings: Settings) -> list[list[str]]:
    if settings.guesser is None:
        return find_distractors(items, settings, _DISTRACTORS)
    found = [
        own * (len(own) >= _DISTRACTORS) for own in guessed.candidates(items, settings.guesser, settings.seed)
    ]
    if (verifier := settings.verifier) is None:
        return found
    pairs = zip(items, found, strict=True)
    return [guessed.surely_wrong(item, own, verifier, settings.pupil) for item, own in pairs]
