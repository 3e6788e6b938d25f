"""Keyword search, and the words that it sees."""

import logging
from collections import Counter
from collections.abc import Iterable
from itertools import repeat

import bm25s
import numpy as np
import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..text.tokens import UNSPACED

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG
_WORD = regex.compile(rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}])+")
_ENDING = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|d|m|re|ve|ll))\b")


def plain_words(text: str, lang: LanguageRules = ENGLISH) -> list[str]:
    """In lower case, and without words such as "the" and "how"."""
    bare = (_ENDING if lang is ENGLISH else lang.elision).sub("" if lang is ENGLISH else " ", text.casefold())
    return [word for word in _WORD.findall(bare) if not lang.is_stop_word(word)]


def stems(text: str, lang: LanguageRules = ENGLISH) -> list[str]:
    return list(map(lang.search_stem, plain_words(text, lang)))


def word_overlap(query: str, text: str, lang: LanguageRules = ENGLISH) -> float:
    """The share of the query's content words that the text has in some form."""
    own = set(stems(query, lang))
    return len(own & set(stems(text, lang))) / max(len(own), 1)


class Bm25:
    def __init__(self, texts: Iterable[str], languages: Iterable[LanguageRules] = ()) -> None:
        self._numbers: dict[str, int] = {"": 0}  # bm25s cannot index texts that have no word at all
        rows = [
            [self._numbers.setdefault(each, len(self._numbers)) for each in own]
            for own in map(stems, texts, languages or repeat(ENGLISH))
        ]
        self._spread = Counter(number for row in rows for number in set(row))
        self._index = bm25s.BM25()
        self._index.index(([row or [0] for row in rows], self._numbers), show_progress=False)

    def knows(self, word: str, lang: LanguageRules = ENGLISH) -> bool:
        return all(each in self._numbers for each in stems(word, lang))

    def spread(self, stem: str) -> int:
        """How many texts have it."""
        return self._spread[self._numbers.get(stem, 0)]

    def search(self, query: str, count: int, lang: LanguageRules = ENGLISH) -> list[int]:
        """The places of the best texts among those that share a word with the query."""
        if not (words := [each for each in stems(query, lang) if each in self._numbers]):
            return []
        scores = self._index.get_scores(words)
        return [int(place) for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > 0]
