"""A short question with its key among three distractors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Dismissal, Item, Source, Verdict
from ..ask.settings import Settings
from ..checks.options import flaw_of_options, sets_key_apart
from ..lang.en.questions import HAS_MANY_ANSWERS
from ..protocols import Target
from ..question import Rejection
from . import guessed
from .distractors import find_distractors, may_have_distractors
from .vetted import DISTRACTORS, Options, sets_of, vetted

# The least score of a question that gets distractors, which are dear, and the least chance of its options.
_CHOOSY = (0.75, 0.6)  # where the quiz could take it as a short question instead
_LENIENT = (0.5, 0.35)


def suits(source: Source, target: Target) -> bool:
    return may_have_distractors(source.peers, target, DISTRACTORS)


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    short = next((kind for kind in settings.kinds if kind.name == "short"), None)
    least_score, least_chance = _CHOOSY if short else _LENIENT
    least_score = min(least_score, settings.critic.aim if settings.critic else 1)
    is_fair = [not item.task.aim or item.score >= least_score for item in items]
    found = iter(_distractors([item for item, fair in zip(items, is_fair, strict=True) if fair], settings))
    for item, fair in zip(items, is_fair, strict=True):
        verdict: Verdict = Rejection(item.text, "low_score", "too weak a question to be given options")
        if fair:
            least = least_chance if item.task.aim else 0
            verdict = _with_options(item, [each for each in next(found) if each.chance >= least], settings)
        if short and item.task.aim and (isinstance(verdict, Rejection) or verdict.score < settings.min_score):
            aim = item.task.aim / item.task.kind.reach
            verdict = replace(item, task=replace(item.task, kind=short, aim=aim))
        yield verdict


def _with_options(item: Item, sets: Sequence[Options], settings: Settings) -> Verdict:
    """With the first set of distractors among which nothing but the subject points to the key."""
    # Only a verifier can show that no other example is among the options.
    if not settings.verifier and (cue := HAS_MANY_ANSWERS.search(item.text)):
        return Rejection(item.text, "ambiguous", cue[0])
    if not sets or (key := item.answer) is None:
        # A writer that picks its own answers has another in its next draft.
        return (Dismissal if item.task.answer else Rejection)(item.text, "no_distractors")
    for others, chance in sets:
        if settings.guesser and sets_key_apart(item.text, key, others, item.lang):
            continue
        choices = [*others, key]
        item.rng(settings.seed, "order").shuffle(choices)
        if not flaw_of_options(item.text, key, choices, item.lang):
            return replace(item, choices=tuple(choices), score=item.score * chance)
    return Rejection(item.text, "flawed_options", "the right option stands out by its words or its length")


def _distractors(items: Sequence[Item], settings: Settings) -> list[list[Options]]:
    if settings.guesser is None:
        return list(map(sets_of, find_distractors(items, settings, DISTRACTORS)))
    found = guessed.candidates(items, settings.guesser, settings.seed)
    return [
        vetted(item, own, settings.verifier, settings.pupil)
        if settings.verifier and len(own) >= DISTRACTORS
        else sets_of(own)
        for item, own in zip(items, found, strict=True)
    ]
