"""Keyword search, and the words that it sees."""

import logging
from collections import Counter
from collections.abc import Iterable
from functools import cache

import bm25s
import numpy as np
import regex
from Stemmer import Stemmer

from ..lang.en.words import FUNCTION_WORDS

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ENDING = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|d|m|re|ve|ll))\b")
_stemmer = cache(lambda: Stemmer("english"))


def plain_words(text: str) -> list[str]:
    """In lower case, and without words such as "the" and "how"."""
    return [word for word in _WORD.findall(_ENDING.sub("", text.casefold())) if word not in FUNCTION_WORDS]


def stems(text: str) -> list[str]:
    return list(_stemmer().stemWords(plain_words(text)))


def word_overlap(query: str, text: str) -> float:
    """The share of the query's content words that the text has in some form."""
    own = set(stems(query))
    return len(own & set(stems(text))) / max(len(own), 1)


class Bm25:
    def __init__(self, texts: Iterable[str]) -> None:
        self._numbers: dict[str, int] = {"": 0}  # bm25s cannot index texts that have no word at all
        rows = [
            [self._numbers.setdefault(each, len(self._numbers)) for each in stems(text)] for text in texts
        ]
        self._spread = Counter(number for row in rows for number in set(row))
        self._index = bm25s.BM25()
        self._index.index(([row or [0] for row in rows], self._numbers), show_progress=False)

    def knows(self, word: str) -> bool:
        return all(each in self._numbers for each in stems(word))

    def spread(self, stem: str) -> int:
        """How many texts have it."""
        return self._spread[self._numbers.get(stem, 0)]

    def search(self, query: str, count: int) -> list[int]:
        """The places of the best texts among those that share a word with the query."""
        if not (words := [each for each in stems(query) if each in self._numbers]):
            return []
        scores = self._index.get_scores(words)
        return [int(place) for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > 0]
