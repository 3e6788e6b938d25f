"""Finding the parts of a document that speak of something, by the rarer words that they share with it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Set

from ..lang.base import LanguageRules
from .compare import roots


class Lookup:
    def __init__(self, parts: Iterable[str], lang: LanguageRules) -> None:
        self.words = [roots(part, lang) for part in parts]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, own in enumerate(self.words):
            for word in own:
                self._places[word].append(place)

    def count(self, word: str) -> int:
        """How many parts have a root."""
        return len(self._places.get(word, ()))

    def weight(self, words: Iterable[str]) -> float:
        """The fewer parts have a root, the more it tells."""
        return math.fsum(math.log(1 + len(self.words) / max(self.count(word), 1)) for word in words)

    def matches(self, words: Set[str]) -> dict[int, float]:
        """Each part that has any of the roots, in order, with the weight of those that it has."""
        places = sorted({place for word in words for place in self._places.get(word, ())})
        return {place: self.weight(self.words[place] & words) for place in places}

    def holding(self, words: Set[str]) -> list[int]:
        """The parts that have all of the roots."""
        rarest = min(words, key=self.count, default="")
        return [place for place in self._places.get(rarest, ()) if words <= self.words[place]]
