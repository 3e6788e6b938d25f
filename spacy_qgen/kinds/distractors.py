"""Wrong answers of the key's type and form.

They are other numbers, the document's own peers of the key, and what the generator guesses when it is not
shown the text. The generator then drops each that it thinks the text would bear out.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from ..ask.records import Item
from ..ask.settings import Settings
from ..lang.en import ENGLISH
from ..lang.en.numbers import is_amount, other_amounts
from ..lang.en.questions import yes_or_no
from ..lang.en.statements import BOUND, DENIAL, OPEN_AFTER, OPEN_BEFORE, OPEN_KEY
from ..protocols import Instructable, Target, instructable
from ..text.compare import holds
from ..text.peers import Peers
from ..text.tokens import tokenize
from .cloze import BLANK, Gap, gap_of
from .likeness import has_form_of, is_akin, tidied, written_like

_GUESSES = 16
_CHECKED = 8  # for each item
_MAX_KEY_WORDS = 4
_MAX_ENTAILMENT = 0.025


# It guesses places well. A person that it made up would be the one name that the reader has never met.
_GUESSED_LABELS = frozenset({"GPE", "LOC", "NORP", "LANGUAGE"})


def may_have_distractors(peers: Peers, target: Target, count: int) -> bool:
    """As far as can be told without a model."""
    gap = gap_of(peers.outline, target)
    if gap.lang is not ENGLISH:  # only a chat model writes it, and guesses them
        return _stands_alone(gap)
    if not _has_one_answer(gap):
        return False
    at_hand = _fitting(peers, target, gap, "", (), random.Random(0))
    return _may_be_guessed(peers, target, gap) or len(list(at_hand)) >= count


def find_distractors(items: Sequence[Item], settings: Settings, count: int) -> list[list[str]]:
    """Up to `count` for each item, whose text is a question or a sentence with a blank."""
    helper = settings.generator and instructable(settings.generator)
    gaps = [gap_of(item.task.source.outline, item.task.target) for item in items]
    worded = [place for place, gap in enumerate(gaps) if not is_amount(gap.answer)]
    guesses: dict[int, list[str]] = {}
    if helper and worded:
        prompts = [_closed_book(items[place].text) for place in worded]
        for place, drafts in zip(worded, helper.complete(prompts, _GUESSES, settings.device), strict=True):
            guesses[place] = [draft.text for draft in drafts]
    found = [
        _candidates(item, gap, guesses.get(place, ()), settings.seed)
        for place, (item, gap) in enumerate(zip(items, gaps, strict=True))
    ]
    if helper:
        cases = [(place, text) for place in worded if len(found[place]) >= count for text in found[place]]
        prompts = [_entailment(items[place], gaps[place], text) for place, text in cases]
        for (place, text), is_wrong in zip(cases, _denied(helper, prompts, settings.device), strict=True):
            if not is_wrong:
                found[place].remove(text)
    return [own[:count] for own in found]


def _has_one_answer(gap: Gap) -> bool:
    is_open = OPEN_BEFORE.search(gap.before) or OPEN_AFTER.match(gap.after) or OPEN_KEY.search(gap.answer)
    is_bound = is_amount(gap.answer) and BOUND.search(gap.before)
    is_denied = DENIAL.search(f"{gap.before} {gap.after}")
    return not (is_open or is_bound or is_denied) and 0 < len(gap.answer.split()) <= _MAX_KEY_WORDS


def _stands_alone(gap: Gap) -> bool:
    """Whether the key is not one of several, a bound or denied."""
    several, before = gap.lang.one_of_several, " ".join(gap.before.split()[-3:])
    is_open = several.search(f"{before} {gap.answer}") or several.match(gap.after.lstrip(", "))
    return not (is_open or gap.lang.denial.search(f"{gap.before} {gap.after}"))


def _candidates(item: Item, gap: Gap, guesses: Sequence[str], seed: int) -> list[str]:
    fitting = _fitting(
        item.task.source.peers, item.task.target, gap, item.text, guesses, item.rng(seed, "amounts")
    )
    return list(islice(fitting, _CHECKED)) if _has_one_answer(gap) else []


def _closed_book(stem: str) -> str:
    if BLANK not in stem:
        return f"Answer the question. {stem}"
    return f"Fill in the blank. {stem.replace('a/an ', 'a ').replace(BLANK, '_')}"


def _entailment(item: Item, gap: Gap, distractor: str) -> str:
    """The premise has what else the passage says of the distractor."""
    true, outline, target = gap.filled(gap.answer), item.task.source.outline, item.task.target
    passage = outline.around(target.start, target.end)
    sentences = (outline.line(*span) for span in outline.spans(passage.start, passage.end))
    others = [
        each for each in sentences if holds(each, distractor) and gap.answer + gap.after[:30] not in each
    ]
    return (
        f"Premise: {' '.join([*others[:2], true])}\nHypothesis: {gap.filled(distractor)}\n"
        "Does the premise entail the hypothesis? Yes or no?"
    )


def _denied(helper: Instructable, prompts: Sequence[str], device: str) -> Iterator[bool]:
    for drafts in helper.complete(prompts, 2, device):
        chances: dict[bool | None, float] = {}
        for place, draft in enumerate(drafts):
            # A score is a mean over the tokens and the end. Without scores, the first reply decides.
            tokens = len(tokenize(draft.text)) + 1
            chance = math.exp(tokens * draft.score) if draft.score < 0 else float(place == 0)
            chances.setdefault(yes_or_no(draft.text), chance)
        yield chances.get(False, 0) > 0.5 and chances.get(True, 0) < _MAX_ENTAILMENT


def _fitting(
    peers: Peers, target: Target, gap: Gap, stem: str, guesses: Sequence[str], rng: random.Random
) -> Iterator[str]:
    key, label = gap.answer, peers.label(target)
    if is_amount(key):
        passage = peers.outline.around(target.start, target.end).line.text
        yield from (each for each in other_amounts(key, rng) if not holds(passage, each))
        return
    is_name = _is_name(peers, target, gap)
    near = [peer for peer in peers.of(target) if not holds(f"{gap.before} {gap.after}", peer)]
    if label in ("PERSON", "PER"):  # a full name among first names stands out
        near = [peer for peer in near if (" " in peer) == (" " in key)]
    tidy = (tidied(guess, is_name) for guess in guesses if _may_be_guessed(peers, target, gap))
    taken = [key]
    for text in (written_like(each, key) for each in (*near, *tidy) if each):
        if has_form_of(text, key, stem, is_name) and not any(is_akin(text, other) for other in taken):
            taken.append(text)
            yield text


def _is_name(peers: Peers, target: Target, gap: Gap) -> bool:
    return gap.answer[0].isupper() and bool(gap.before or peers.label(target))


def _may_be_guessed(peers: Peers, target: Target, gap: Gap) -> bool:
    if is_amount(gap.answer):
        return False
    return not _is_name(peers, target, gap) or peers.label(target) in _GUESSED_LABELS
