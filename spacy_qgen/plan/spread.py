"""The order in which targets are tried: the best first, but spread over the whole document."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..protocols import Target
from ..text.compare import content_words
from ..text.passages import Outline

_CROWDING = 0.3  # what a target's score loses for each question that is too close to it, or too like it
_ROOMY_CHARS = 2500  # a shorter text has few good targets, so spreading them counts for less
_FAILURE = 0.05


class TargetQueue:
    """Cuts the document into `n` stretches, and favours those that have no question yet."""

    def __init__(self, targets: Mapping[str, Iterable[Target]], outline: Outline, n: int, seed: int) -> None:
        """`targets` are those of each kind."""
        self._outline = outline
        self._stretches = n
        self._room = min(len(outline.text) / _ROOMY_CHARS, 1)
        self._in_stretch: Counter[int] = Counter()
        self._in_sentence: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
        self._shown: set[int] = set()  # the sentences that a stem quotes
        self._failures: Counter[int] = Counter()
        self._numbers = 0
        self._answers: set[frozenset[str]] = set()  # of all that were taken, whatever came of them
        self._second_chances: set[Target] = set()
        rng = random.Random(seed)
        self._heaps = {
            kind: sorted((-target.score, rng.random(), target) for target in own)
            for kind, own in targets.items()
        }

    def take(self, kind: str, suits: Callable[[Target], bool], shows_sentence: bool) -> Target | None:
        """The best target now. It counts as asked until it is given back with `failed`."""
        heap, waiting, found = self._heaps[kind], [], None
        while heap and found is None:
            rank, tie, target = entry = heapq.heappop(heap)
            sentence = self._sentence(target)
            if self._is_used(target):
                continue
            if sentence in self._shown or (shows_sentence and self._in_sentence[sentence]):
                waiting.append(entry)  # the sentence is free again if its question fails
            elif (now := -self._worth(target)) > rank:
                heapq.heappush(heap, (now, tie, target))
            elif suits(target):
                found = target
                self._count(target, shows_sentence)
        for entry in waiting:
            heapq.heappush(heap, entry)
        return found

    def failed(self, targets: Sequence[Target]) -> None:
        for target in targets:
            self._in_stretch[self._stretch(target)] -= 1
            self._numbers -= self._is_number(target)
            self._in_sentence[self._sentence(target)].remove((target.start, target.end))
            self._shown.discard(self._sentence(target))
            self._failures[self._sentence(target)] += 1
        # `take` only ever lowers a rank, and their neighbours have just gained.
        for heap in self._heaps.values() if targets else ():
            heap[:] = [(-target.score, tie, target) for _, tie, target in heap]
            heapq.heapify(heap)

    def put_back(self, kind: str, target: Target) -> None:
        """Let a target that has just `failed` be taken once more, by its new score."""
        self._second_chances.add(target)
        self._failures[self._sentence(target)] -= 1
        heapq.heappush(self._heaps[kind], (-target.score, -len(self._second_chances), target))

    def _count(self, target: Target, shows_sentence: bool) -> None:
        if not self._is_sentence(target):
            self._answers.add(self._words(target))
        self._in_stretch[self._stretch(target)] += 1
        self._numbers += self._is_number(target)
        self._in_sentence[self._sentence(target)].add((target.start, target.end))
        if shows_sentence:
            self._shown.add(self._sentence(target))

    def _worth(self, target: Target) -> float:
        sentence = self._sentence(target)
        crowding = self._room * self._in_stretch[self._stretch(target)] + len(self._in_sentence[sentence])
        # Dates and amounts rank high, and would otherwise fill the whole quiz.
        crowding += self._is_number(target) and 2 * self._numbers >= self._stretches
        return target.score - _CROWDING * self._room * crowding - _FAILURE * self._failures[sentence]

    def _is_used(self, target: Target) -> bool:
        neighbours = self._in_sentence[self._sentence(target)]
        if any(start < target.end and target.start < end for start, end in neighbours):
            return True
        if self._is_sentence(target) or target in self._second_chances:
            return False
        words = self._words(target)  # "Fresnel" after "Augustin Fresnel" is the same answer again
        return any(words <= each or each <= words for each in self._answers)

    def _is_sentence(self, target: Target) -> bool:
        sentence = self._outline.sentences[self._sentence(target)]
        return target.start <= sentence.start and sentence.end <= target.end

    def _is_number(self, target: Target) -> bool:
        text = self._outline.text[target.start : target.end]
        return any(char.isdigit() for char in text) and not self._is_sentence(target)

    def _words(self, target: Target) -> frozenset[str]:
        return content_words(self._outline.text[target.start : target.end], self._outline.lang)

    def _stretch(self, target: Target) -> int:
        return target.start * self._stretches // len(self._outline.text)

    def _sentence(self, target: Target) -> int:
        return self._outline.sentence_at(target.start)
