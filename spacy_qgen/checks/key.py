"""The step for a key that its writer worded: a phrase or a sentence, which need not be the text's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Item, Verdict
from ..question import Rejection
from ..text.compare import roots
from .evidence import own_roots

_LEAST_SUPPORT = 0.5  # of a key's own words, the share that its evidence must have


def check_key(items: Sequence[Item]) -> Iterator[Verdict]:
    """Drops a key from the writer's own knowledge, and marks down an item that strays from the text."""
    for item in items:
        yield item if item.task.kind.is_quoted else _checked(item)


def _checked(item: Item) -> Verdict:
    task, text = item.task, item.task.source.outline.text
    if not item.answer:
        return Rejection(item.text, "unanswerable", "the writer gave no answer")
    shown = roots(" ".join(text[slice(*span)] for span in item.evidence))
    support = 1.0 if item.answer_span else _share(own_roots(item), shown)
    if support < _LEAST_SUPPORT and not task.is_supplied:
        return Rejection(item.text, "unsupported", f"the passage does not say {item.answer!r}")
    around = roots(" ".join([task.passage.source, *(text[slice(*span)] for span in task.headings)]))
    nearness = 0.5 + 0.3 * support + 0.2 * _share(roots(item.text), around)
    return replace(item, score=item.score * nearness)


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 1.0
