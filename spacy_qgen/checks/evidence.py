"""The step that finds the sentences which support each key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Item, Verdict


def add_evidence(items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        task = item.task
        yield replace(item, evidence=tuple(task.source.outline.spans(task.target.start, task.target.end)))
