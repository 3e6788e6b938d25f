"""The step in which the chat model says whether a question is clear, and worth asking."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Case, Item, Verdict, Verifier
from .support import asked_in


def criticize(critic: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    """It sees what a pupil would, and the key. Its doubt lowers the score."""
    chances = critic([Case(item.task, *asked_in(item)) for item in items])
    for item, chance in zip(items, chances, strict=True):
        yield item if math.isnan(chance) else replace(item, signals={**item.signals, "critic": chance})
