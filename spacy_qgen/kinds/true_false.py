"""A sentence as it stands, or changed so that the text contradicts it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..ask.records import Case, Dismissal, Item, Source, Verdict, Verifier
from ..ask.settings import Settings
from ..checks.faithful import guard
from ..checks.support import premise_for
from ..lang.en import ENGLISH
from ..lang.en.reasons import is_past
from ..lang.en.statements import DENIABLE, DENIAL
from ..protocols import Target
from ..question import Rejection
from ..text.compare import content_words
from . import cloze, guessed
from .amounts import is_amount
from .distractors import find_distractors, may_have_distractors

_CONTRADICTED = 0.9
_TEMPTING = 0.05
_TRIED = 3  # changes, for each sentence


class _Change(NamedTuple):
    statement: str
    original: str
    replacement: str


def suits(source: Source, target: Target) -> bool:
    is_entry = any(start == target.start for start, _ in source.outline.aids.entries)  # which is no sentence
    if source.outline.lang is not ENGLISH and not _has_swap(source, target):
        return False
    return not is_entry and cloze.suits(source, target) and may_have_distractors(source.peers, target, 1)


def _has_swap(source: Source, target: Target) -> bool:
    """Only English can add "not". A name that is known by its capital alone has no peers of its sort."""
    is_named = source.peers.label(target) not in ("", "NAME")
    is_term = source.terms.definedness(target.start, target.end) > 0
    return (
        is_named or is_term or is_amount(source.outline.text[target.start : target.end], source.outline.lang)
    )


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    """Only sentences that could be false are used, so no failure upsets the balance, and no style tells."""
    for item, changes in zip(items, _changes(items, settings), strict=True):
        gap = _gap(item)
        if not changes or changes[0].statement in item.task.source.outline.text:
            yield Dismissal(item.text, "no_distractors")
        elif isinstance(found := guard(item.task, gap.filled(gap.answer), settings), Rejection):
            yield found
        else:
            statement, original, replacement = changes[0]
            meta = {**item.meta, "swapped": {"original": original, "replacement": replacement}}
            true = replace(item, text=gap.filled(gap.answer), answer="true", answer_span=None, entities=found)
            false = replace(item, text=statement, answer="false", answer_span=None, meta=meta)
            is_true_first = item.rng(settings.seed, "truth").random() < 0.5
            yield replace(item, variants=(true, false) if is_true_first else (false, true))


def _changes(items: Sequence[Item], settings: Settings) -> list[list[_Change]]:
    if settings.guesser is None:
        return list(map(_swaps, items, find_distractors(items, settings, 1)))
    guesses = iter(guessed.candidates(list(filter(_has_one_filler, items)), settings.guesser, settings.seed))
    changes = [
        _known_swaps(item, next(guesses), settings.pupil) if _has_one_filler(item) else _denials(item)
        for item in items
    ]
    if settings.verifier is None:
        return changes
    pairs = zip(items, changes, strict=True)
    cases = [
        Case(item.task, each.statement, "false", premise_for(item)) for item, own in pairs for each in own
    ]
    chances = iter(settings.verifier(cases))
    return [[each for each in own if next(chances) >= _CONTRADICTED] for own in changes]


def _has_one_filler(item: Item) -> bool:
    """A definition has one term, and an event one date and one actor. But goats and cows both give milk."""
    gap, target = _gap(item), item.task.target
    if guessed.has_hidden_amount(item) or item.task.whole_answer != item.task.answer:
        return False  # a swap would show the rest of what is masked
    is_name = gap.answer[0].isupper() and not item.lang.is_noun(gap.answer)
    is_event = is_name and (item.lang is not ENGLISH or is_past(gap.filled(gap.answer)))
    return (
        is_event
        or is_amount(gap.answer, item.lang)
        or item.task.source.terms.definedness(target.start, target.end) > 0
    )


def _known_swaps(item: Item, guesses: Sequence[str], pupil: Verifier | None) -> list[_Change]:
    """With another of the document's terms or names. Of any other word, the text says nothing."""
    source = item.task.source
    names = {
        content_words(each, item.lang) for each in (*(t.name for t in source.terms.all), *source.peers.names)
    }
    known = [
        each for each in guesses if is_amount(each, item.lang) or content_words(each, item.lang) in names
    ]
    if pupil and not is_amount(item.answer or "", item.lang):  # an absurd swap tests nothing
        appeal = dict(zip(known, pupil([Case(item.task, item.text, each) for each in known]), strict=True))
        known = sorted((each for each in known if appeal[each] >= _TEMPTING), key=lambda each: -appeal[each])
    return _swaps(item, known[:_TRIED])


def _swaps(item: Item, replacements: Sequence[str]) -> list[_Change]:
    gap = _gap(item)
    return [_Change(gap.filled(each), gap.answer, each) for each in replacements]


def _denials(item: Item) -> list[_Change]:
    gap = _gap(item)
    true = gap.filled(gap.answer)
    if item.lang is not ENGLISH or DENIAL.search(true) or not (verb := DENIABLE.match(true)):
        return []
    return [_Change(f"{verb[0]} not{true[verb.end() :]}", verb[1], f"{verb[1]} not")]


def _gap(item: Item) -> cloze.Gap:
    return cloze.gap_of(item.task.source.outline, item.task.target)
