"""Running a model on each text only once: references and beams come back for every decoding."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def once_each(run: Callable[[Sequence[str]], Iterable[T]]) -> Callable[[Sequence[str]], list[T]]:
    """`run` gets the texts that it has not seen, sorted by length so that its batches need little padding."""
    known: dict[str, T] = {}

    def look_up(texts: Sequence[str]) -> list[T]:
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        known.update(zip(new, run(new), strict=True))
        return [known[text] for text in texts]

    return look_up
