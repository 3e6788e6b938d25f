"""Sharing one quiz's questions, kinds and topics among several documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Source
from ..ask.settings import Settings
from .ideas import ideas_of


def shares_of(sources: Sequence[Source], settings: Settings, total: int) -> Iterator[Settings]:
    """Each document's settings. Its share follows its length, or else the topics that it explains best."""
    topics = _topics(sources, settings.topics)
    sizes = [each.outline.asides.count(0) if each.outline.sentences else 0 for each in sources]
    if settings.topics:
        sizes = [sum(own.values()) for own in topics]
    counts: Counter[int] = Counter()
    for _ in range(total):
        # Every document that has anything gets one question before any gets two.
        counts[
            max(
                range(len(sources)),
                key=lambda at: (sizes[at] and not counts[at], sizes[at] / (1 + counts[at])),
            )
        ] += 1
    turn = 0
    for place, own in enumerate(topics):
        kinds = settings.kinds[turn:] + settings.kinds[:turn]
        yield replace(settings, n=counts[place], kinds=kinds, topics=tuple(own))
        turn = (turn + counts[place]) % len(kinds)


def _topics(sources: Sequence[Source], names: Sequence[str]) -> list[dict[str, bool]]:
    """Each document's topics, and whether it speaks of them. One that none has is reported with the first."""
    weights = [[idea.weight for idea in ideas_of(source, names)] for source in sources] if names else []
    topics: list[dict[str, bool]] = [{} for _ in sources]
    for name, own in zip(names, zip(*weights, strict=True), strict=True):
        topics[own.index(max(own))][name] = max(own) > 0
    return topics
