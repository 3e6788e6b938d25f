"""The order in which targets are tried: the best first, but spread over the whole document."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..protocols import Target
from .checks import content_words
from .passages import Outline


class TargetQueue:
    """Cuts the document into `n` stretches, and favours those that have no question yet."""

    def __init__(self, targets: Iterable[Target], outline: Outline, n: int, seed: int) -> None:
        self._outline = outline
        self._stretches = n
        self._in_stretch: Counter[int] = Counter()
        self._in_sentence: defaultdict[int, list[Target]] = defaultdict(list)
        self._failures: Counter[int] = Counter()
        self._numbers = 0
        self._answers: set[frozenset[str]] = set()
        rng = random.Random(seed)
        self._heap = [(-target.score, rng.random(), target) for target in targets]
        heapq.heapify(self._heap)

    def take(self) -> Target | None:
        """The best target now. It counts as asked until it is given back with `failed`."""
        while self._heap:
            rank, tie, target = heapq.heappop(self._heap)
            if self._is_used(target):
                continue
            if (now := -self._worth(target)) > rank:
                heapq.heappush(self._heap, (now, tie, target))
                continue
            self._answers.add(self._words(target))
            self._in_stretch[self._stretch(target)] += 1
            self._numbers += self._is_number(target)
            self._in_sentence[self._sentence(target)].append(target)
            return target
        return None

    def failed(self, targets: Sequence[Target]) -> None:
        for target in targets:
            self._in_stretch[self._stretch(target)] -= 1
            self._numbers -= self._is_number(target)
            self._in_sentence[self._sentence(target)].remove(target)
            self._failures[self._sentence(target)] += 1
        if targets:  # `take` only ever lowers a rank, and their neighbours have just gained
            self._heap = [(-target.score, tie, target) for _, tie, target in self._heap]
            heapq.heapify(self._heap)

    def _worth(self, target: Target) -> float:
        sentence = self._sentence(target)
        crowding = 0.25 * self._in_stretch[self._stretch(target)] + 0.4 * len(self._in_sentence[sentence])
        # Dates and amounts rank high, and would otherwise fill the whole quiz.
        crowding += 0.4 * (self._is_number(target) and 2 * self._numbers >= self._stretches)
        return target.score - crowding - 0.1 * self._failures[sentence]

    def _is_used(self, target: Target) -> bool:
        neighbours = self._in_sentence[self._sentence(target)]
        overlaps = any(other.start < target.end and target.start < other.end for other in neighbours)
        words = self._words(target)  # "Fresnel" after "Augustin Fresnel" is the same answer again
        return overlaps or any(words <= other or other <= words for other in self._answers)

    def _is_number(self, target: Target) -> bool:
        return any(char.isdigit() for char in self._outline.text[target.start : target.end])

    def _words(self, target: Target) -> frozenset[str]:
        return content_words(self._outline.text[target.start : target.end])

    def _stretch(self, target: Target) -> int:
        return target.start * self._stretches // len(self._outline.text)

    def _sentence(self, target: Target) -> int:
        return self._outline.sentence_at(target.start)
