"""Version B of a quiz: the same questions and options, in another order."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

import regex

from .quiz import Item

T = TypeVar("T")
_OTHERS = regex.compile(
    r"""(?ix) \b(?:all|none|both|neither|either|any|two)\b .* \b(?:above|below|these|those|them|preceding
                  |previous|foregoing|listed|options|choices|answers)\b
    | ^(?:both|neither|all|none)\W*$
    | \b(?:anteriores|genannten|obigen|ci-dessus|précédentes|precedenti|bovenstaande)\b"""
)
_LETTER = r"(?<![\w'’])\(?[A-Ha-h]\)?(?![\w'’])"
_NAMED = r"(?i:\b(?:options?|choices?|answers?)) \(?[A-Hb-h1-8]\b|(?<!\w)\([a-h]\)"
_JOINED = rf"{_LETTER} ?(?:[,&+/]|\b(?i:and|or|nor|but not|y|o|und|oder|et|ou)\b) ?{_LETTER}"
_REFERENCE = regex.compile(
    rf"{_NAMED}|{_JOINED}|(?i:^(?:only|just|not) {_LETTER}\.?$|^{_LETTER} only\.?$|\boption a\b"
    r"|\b(?:first|second|third|last)(?: two| three)? (?:options?|choices?|answers?)\b|first two\W*$)"
)
_MENTION = regex.compile(rf"{_NAMED}|(?i:\boption a\b)|\b[A-H] (?:is|are) (?:wrong|right|(?:in)?correct)\b")


def in_version(items: Sequence[Item], version: str | None) -> list[Item]:
    """Each keeps its `number`, which is its place in version A."""
    if version != "B":
        return list(items)
    return [_with_options_moved(item) for item in _moved(items, _content)]


def can_shuffle(item: Item) -> bool:
    """Whether its options make sense in any order."""
    return not _has_references(item) and not any(_OTHERS.search(text) for text, _ in item.options)


def _has_references(item: Item) -> bool:
    is_mentioned = _MENTION.search(f"{item.stem} {item.explanation}")
    return bool(is_mentioned or any(_REFERENCE.search(text) for text, _ in item.options))


def _with_options_moved(item: Item) -> Item:
    if item.form != "choice" or _has_references(item):
        return item
    options: list[str] = []
    # "All of the above" keeps its place, and so the same options above it.
    for is_fixed, run in groupby((text for text, _ in item.options), lambda text: bool(_OTHERS.search(text))):
        texts = list(run)
        options += texts if is_fixed else _moved(texts, lambda text: (item.stem, text))
    return replace(item, question=replace(item.question, choices=tuple(options)))


def _content(item: Item) -> object:
    """What the student sees, so that a corrected key or a renamed file leaves the order as it was."""
    return item.stem, item.question.choices


def _moved(things: Sequence[T], content: Callable[[T], object]) -> list[T]:
    """None keeps its place: each takes that of the next in a ring. A hash is the same in every Python."""
    digests = [hashlib.sha256(ascii(each).encode()).digest() for each in enumerate(map(content, things))]
    ring = sorted(range(len(things)), key=digests.__getitem__)
    source = dict(zip(ring, ring[1:] + ring[:1], strict=True))
    return [things[source[place]] for place in range(len(things))]
