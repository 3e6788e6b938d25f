"""Whose turn it is among the kinds of question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from .records import Kind


def turns(kinds: Sequence[Kind], taken: Iterable[Kind]) -> Iterator[Kind]:
    """The kinds in their order, again and again, less the turns that are taken. A kind may stand twice."""
    left = Counter(taken)
    for kind in cycle(kinds):
        left[kind] -= 1
        if left[kind] < 0:
            yield kind
