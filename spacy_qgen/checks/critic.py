"""The step in which the chat model says whether a question is clear, and worth asking."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Case, Item, Verdict, Verifier
from .support import key_of


def criticize(critic: Verifier, items: Sequence[Item]) -> Iterator[Verdict]:
    """It sees the evidence alone, which is cheap. Its doubt lowers the score."""
    asked = [item for item in items if not item.task.kind.is_quoted]
    chances = iter(critic([Case(item.task, item.text, key_of(item), _evidence(item)) for item in asked]))
    for item in items:
        chance = math.nan if item.task.kind.is_quoted else next(chances)
        yield item if math.isnan(chance) else replace(item, signals={**item.signals, "critic": chance})


def _evidence(item: Item) -> str:
    return " ".join(item.task.source.outline.line(*span) for span in item.evidence)
