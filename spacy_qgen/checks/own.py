"""Running a check of the user's, so that a fault in it is named and costs no document."""

from collections.abc import Sequence

from ..ask.records import Check, Item, Verdict
from ..errors import QGenError


def run_own_check(check: Check, items: Sequence[Item]) -> list[Verdict]:
    verdicts = list(check(items))
    if len(verdicts) != len(items) or not all(isinstance(verdict, Verdict) for verdict in verdicts):
        raise QGenError(
            "A check must return an Item or a Rejection for each item that it is given, in order."
        )
    return verdicts
