"""The checks for items that someone else wrote. Such a writer saw the whole text, and words things freely."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Case, Item, Verdict, Verifier
from ..lang.en.questions import NEGATIVE_STEM
from ..lang.en.standalone import outside_reference
from ..lang.en.words import uncapitalized
from ..question import Rejection
from ..text.compare import holds, wording
from ..text.grounds import grounds_of
from .guard import Guard
from .options import case_for, flaw_of_options
from .support import HOLDS, premise_of, supported
from .wording import about_the_text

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
        return flaw_of_options(text, key or "", item.choices)
    if item.task.kind.name == "true_false":
        return None
    if generic := about_the_text(text, item.task.passage.source, item.task.kind.is_inferred):
        return Rejection(text, generic.reason, f"it asks about the text itself: {generic.detail!r}")
    # A case that the question describes explains its own "he" or "this", and "A or B?" must name its key.
    if not any(mark in text for mark in (". ", ", ", " and ")) and (word := outside_reference(text)):
        return Rejection(text, "not_standalone", f"only the text says what {word!r} means")
    if key and holds(text, key) and " or " not in text:
        return Rejection(text, "holds_answer", f"the question gives away its answer, {key!r}")
    return None


def _guarded(guard: Guard, item: Item) -> Verdict:
    """What is keyed as false, or as the odd one out, is meant to differ from the text."""
    if item.task.kind.name == "true_false" and item.answer == "false":
        return item
    if isinstance(found := guard.check(item.text, item.task.target.start), Rejection):
        return found
    is_given = item.answer and item.task.kind.name != "true_false" and not _is_negative(item)
    for key in [item.answer or ""] * bool(is_given) + list(item.also_right):
        if isinstance(fault := guard.check(uncapitalized(key)), Rejection):
            return Rejection(item.text, fault.reason, f"in the answer, {fault.detail}")
    return replace(item, entities=found)


def check_keys(verifier: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    """Each option is tried as the answer, and the key must be the only one that holds."""
    cases = [list(_cases(item)) for item in items]
    chances = iter(verifier([case for own in cases for case in own]))
    for item, own in zip(items, cases, strict=True):
        found = {case.answer: next(chances) for case in own}
        if item.answer is None:
            yield Rejection(item.text, "unanswerable", "it has no answer to check")
        elif _is_negative(item):
            yield _odd_one_out(item, found)
        else:
            yield _only_one(item, found)


def _cases(item: Item) -> Iterator[Case]:
    if item.choices:
        question = NEGATIVE_STEM.sub("", item.text)
        yield from (case_for(item, question, option) for option in item.choices)
    elif item.answer is not None:
        yield Case(item.task, item.text, item.answer, premise_of(item.task, item.evidence))


def _only_one(item: Item, chances: dict[str, float]) -> Verdict:
    own = chances.pop(item.answer or "")
    rival = max(chances, key=chances.__getitem__, default=None)
    if rival is None or not chances[rival] >= max(_SURE * own, HOLDS):
        return supported(item, own)
    if own < HOLDS:
        return Rejection(item.text, "other_answer", f"the text points to {rival!r}, not to {item.answer!r}")
    return Rejection(item.text, "ambiguous", f"the option {rival!r} is right as well")


def _odd_one_out(item: Item, chances: dict[str, float]) -> Verdict:
    """Its evidence is that for the other options."""
    own = chances.pop(item.answer or "")
    if own >= HOLDS:
        return Rejection(item.text, "unsupported", f"the text says that {item.answer!r} does hold")
    if (rival := min(chances, key=chances.__getitem__)) and chances[rival] < own / 2:
        return Rejection(item.text, "ambiguous", f"the text does not bear out {rival!r} either")
    outline = item.task.source.outline
    evidence = sorted({span for option in chances for span in grounds_of(outline, item.text, option)[:2]})
    task = replace(item.task, passage=outline.of_sentences(evidence))
    return supported(replace(item, task=task, evidence=tuple(evidence), answer_span=None), 1 - own)


def _is_negative(item: Item) -> bool:
    return bool(item.choices and NEGATIVE_STEM.search(item.text))
