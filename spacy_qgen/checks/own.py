"""Running a check of the user's, so that a fault in it is named and what it rewrites is guarded again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..ask.records import Check, Item, Verdict
from ..ask.settings import Settings
from ..errors import QGenError
from ..question import Rejection
from .faithful import check_faithful


def run_own_check(check: Check, settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    """An item that may be kept in several forms is shown in each, and all must pass."""
    forms = [form for item in items for form in item.variants or [item]]
    verdicts = list(check(forms))
    if len(verdicts) != len(forms) or not all(isinstance(verdict, Verdict) for verdict in verdicts):
        raise QGenError(
            "A check must return an Item or a Rejection for each item that it is given, in order."
        )
    guarded = (_guarded(form, verdict, settings) for form, verdict in zip(forms, verdicts, strict=True))
    for item in items:
        own = list(islice(guarded, len(item.variants) or 1))
        passed = tuple(verdict for verdict in own if isinstance(verdict, Item))
        if len(passed) < len(own):
            yield next(verdict for verdict in own if isinstance(verdict, Rejection))
        elif item.variants:
            yield replace(item, variants=passed, score=min(form.score for form in passed))
        else:
            yield passed[0]


def _guarded(before: Item, after: Verdict, settings: Settings) -> Verdict:
    if isinstance(after, Rejection) or _words(after) == _words(before):
        return after
    if after.answer != before.answer and after.answer_span == before.answer_span:
        after = replace(after, answer_span=None)  # those were the offsets of the old answer
    return next(check_faithful(settings, [after]))


def _words(item: Item) -> tuple[str | None, ...]:
    return item.text, item.answer, *item.also_right
