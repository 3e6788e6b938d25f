"""Counting a question's entities against its passage and its reference.

It compares texts by its own rule and shares no code with the guard, which it grades.
"""

import unicodedata
from collections.abc import Collection, Iterable
from typing import TypedDict

import regex

_PLACEHOLDER = regex.compile(r"\[ ?\p{L}+(?:_\p{L}+)* ?\d+ ?\]")
# spaCy calls "what year" a date, but it asks for one and claims none.
_ASKING = regex.compile(r"(?:[Ii]n )?(?i:what|which|how)(?: \p{Ll}+)*")
_CAPITALS = ("US", "WHO", "IT", "AM")  # a passage's "us" does not vouch for "US"


class Counts(TypedDict):
    """Of distinct entities."""

    predicted: int
    wrong: int  # those that the passage lacks
    reference: int
    shared: int


def count_entities(
    passage: str, prediction: str, predicted: Iterable[str], reference: Iterable[str]
) -> Counts:
    """A placeholder that was never restored is a wrong entity, whatever the NER makes of it."""
    left_over = set(map(plain, _PLACEHOLDER.findall(prediction)))
    ours = {name for name in _distinct(predicted) if not any(name in each for each in left_over)} | left_over
    theirs, words = _distinct(reference), plain(passage)
    wrong = sum(name not in words and name not in words.casefold() for name in ours)
    return Counts(predicted=len(ours), wrong=wrong, reference=len(theirs), shared=len(ours & theirs))


def leaks(passage: str, prediction: str, rare_words: Collection[str]) -> bool:
    """Whether the question has one of the model's rare words that the passage lacks."""
    own = set(plain(prediction).split()) - set(plain(passage).split())
    return not own.isdisjoint(map(str.casefold, rare_words))


def plain(text: str) -> str:
    """Words and numbers between spaces, so that `in` respects their ends. "3.5" is one number."""
    text = regex.sub(r"['’]s\b|(?<=\d),(?=\d{3}\b)", "", unicodedata.normalize("NFKC", text))
    text = regex.sub(r"\b\p{L}(?:\.\p{L}\b)+", lambda initials: initials[0].replace(".", ""), text)
    words = regex.findall(r"\w+(?:(?<=\d)[.,]\d+)*", text)
    return " " + " ".join(word if word in _CAPITALS else word.casefold() for word in words) + " "


def _distinct(entities: Iterable[str]) -> set[str]:
    names = (plain(entity) for entity in entities if not _ASKING.fullmatch(entity))
    return {regex.sub(r"^ (?:the|an?|what|which) (?=.)", " ", name) for name in names if name.strip()}
