"""The checks for items that someone else wrote. Such a writer saw the whole text, and words things freely."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from ..ask.records import Case, Item, Verdict, Verifier
from ..lang.en.standalone import OWNERS
from ..question import Rejection
from ..text.compare import holds, wording
from .guard import Guard
from .options import flaw_of_options, is_negative, option_cases, option_grounds
from .support import HOLDS, premise_of, supported
from .wording import about_the_text

_MOSTLY_BOUND = OWNERS | {"him", "them", "such", "i"}  # as in "such a target" and "meiosis I"
_SURE = 0.8  # that a second option holds


def check_form(guard: Guard, items: Sequence[Item]) -> Iterator[Verdict]:
    """All that needs no model. `guard` is that of the whole text."""
    for item in items:
        yield _flaw(item) or _guarded(guard, item)


def _flaw(item: Item) -> Rejection | None:
    text, key = item.text, item.answer
    if not wording(text):
        return Rejection(text, "not_a_question", "it has no words")
    if item.choices:
        return flaw_of_options(text, key or "", item.choices, item.lang)
    if item.task.kind.name == "true_false":
        return None
    if generic := about_the_text(text, item.task.passage.source, item.task.kind.is_inferred, item.lang):
        return Rejection(text, generic.reason, f"it asks about the text itself: {generic.detail!r}")
    # A case that the question describes explains its own "he" or "this", and "A or B?" must name its key.
    word = (
        item.lang.outside_reference(text) if not any(mark in text for mark in (". ", ", ", " and ")) else None
    )
    if word and word.lower() not in _MOSTLY_BOUND:
        return Rejection(text, "not_standalone", f"only the text says what {word!r} means")
    if key and holds(text, key, item.lang) and not item.lang.either.search(text):
        return Rejection(text, "holds_answer", f"the question gives away its answer, {key!r}")
    return None


def _guarded(guard: Guard, item: Item) -> Verdict:
    """What is keyed as false, or as the odd one out, is meant to differ from the text."""
    if item.task.kind.name == "true_false" and item.answer == "false":
        return item
    plain = item.lang.negative_stem.sub(lambda word: word[0].lower(), item.lang.uncapitalized(item.text))
    if isinstance(found := guard.check(plain, item.task.target.start), Rejection):
        return replace(found, draft=item.text)
    is_given = item.answer and item.task.kind.name != "true_false" and not is_negative(item)
    for key in [item.answer or ""] * bool(is_given) + list(item.also_right):
        if isinstance(fault := guard.check(item.lang.uncapitalized(key)), Rejection):
            return Rejection(item.text, fault.reason, f"in the answer, {fault.detail}")
    return replace(item, entities=found)


def check_options(verifiers: Sequence[Verifier], items: Sequence[Item]) -> Iterator[Verdict]:
    """Each option is tried as the answer, and no other than the key may hold.

    A teacher's wrong options are close to the truth on purpose, so one holds only if every verifier says so.
    """
    for item in items:
        cases = option_cases(item, item.lang.negative_stem.sub("", item.text), item.choices)
        chances = dict(zip(item.choices, verifiers[0](cases), strict=True))
        negative = is_negative(item)
        for verifier in verifiers[1:]:
            held = [c for c in cases if chances[c.answer] >= HOLDS and (c.answer == item.answer) == negative]
            chances.update(zip((case.answer for case in held), verifier(held), strict=True))
        if any(map(math.isnan, chances.values())):
            yield supported(item, math.nan)
        else:
            yield (_odd_one_out if negative else _only_one)(item, chances) if chances else item


def check_keys(verifier: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    asked = [item for item in items if item.answer and not is_negative(item)]
    premises = (premise_of(item.task, item.evidence) for item in asked)
    chances = iter(
        verifier([Case(i.task, i.text, i.answer or "", p) for i, p in zip(asked, premises, strict=True)])
    )
    for item in items:
        if not item.answer:
            yield Rejection(item.text, "unanswerable", "it has no answer to check")
        else:
            yield item if is_negative(item) else supported(item, next(chances))


def _only_one(item: Item, chances: dict[str, float]) -> Verdict:
    own = chances.pop(item.answer or "")
    rival = max(chances, key=chances.__getitem__)
    if chances[rival] < max(_SURE * own, HOLDS):
        return item
    if own < HOLDS:
        return Rejection(item.text, "other_answer", f"the text points to {rival!r}, not to {item.answer!r}")
    return Rejection(item.text, "ambiguous", f"the option {rival!r} is right as well")


def _odd_one_out(item: Item, chances: dict[str, float]) -> Verdict:
    """Its evidence is that for the other options."""
    own = chances.pop(item.answer or "")
    if own >= HOLDS and own > chances[rival := min(chances, key=chances.__getitem__)]:
        return Rejection(item.text, "other_answer", f"the text points to {rival!r}, not to {item.answer!r}")
    if own >= _SURE:
        return Rejection(item.text, "unsupported", f"the text says that {item.answer!r} does hold")
    evidence = option_grounds(item, item.text, list(chances))
    if not evidence or median(chances.values()) < HOLDS:
        return Rejection(item.text, "unsupported", "the text does not bear out the other options")
    task = replace(item.task, passage=item.task.source.outline.of_sentences(evidence))
    return replace(item, task=task, evidence=tuple(evidence), answer_span=None, signals={"support": 1 - own})
