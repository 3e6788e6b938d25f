"""Which of the checked queries the set takes, and how many more of each style to try for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..question import Rejection
from ..text.compare import overlap
from .bm25 import stems
from .mix import STYLES
from .queries import Assignment, Outcome, Query

_REPEAT = 0.75  # of two queries' words
_TRIES, _SPARE_TRIES = 6, 8  # for each query that is wanted, and beside them
_HOPELESS = 24  # tries in a style, of which none passed
_TRIES_FOR_OVERLAP = 3
_GAIN = 0.3  # in overlap, that one more try may be expected to bring


class Selection:
    """With `is_flexible`, plain questions make up for a style that the corpus does not yield."""

    def __init__(self, quotas: Mapping[str, int], most_overlap: float, is_flexible: bool) -> None:
        self.quotas = Counter(quotas)
        self.rejected: list[tuple[Assignment, Rejection]] = []
        self._most_overlap = most_overlap
        self._is_flexible = is_flexible
        self._tries = Counter[str]()
        self._spent: set[str] = set()
        self._passed = defaultdict[str, list[Query]](list)
        self._by_word = defaultdict[str, list[tuple[frozenset[str], Query]]](list)

    @property
    def chosen(self) -> list[Query]:
        """Where a style has more than it needs, those that borrow fewer words."""
        ranked = {style: sorted(own, key=lambda each: each.overlap) for style, own in self._passed.items()}
        return [each for style, quota in self.quotas.items() for each in ranked.get(style, [])[:quota]]

    @property
    def wanted(self) -> dict[str, int]:
        missing = self.quotas - Counter(each.style for each in self.chosen)
        return {
            style: count for style, count in missing.items() if style not in self._spent
        } or self._too_close()

    def add(self, asked: Mapping[str, int], results: Iterable[tuple[Assignment, Outcome]]) -> None:
        """What came of a round that `asked` for so many of each style."""
        tries = Counter[str]()
        for assignment, outcome in results:
            tries[assignment.style] += 1
            if isinstance(outcome, Query):
                outcome = self._repeat(outcome) or outcome
            if isinstance(outcome, Query):
                self._keep(outcome)
            else:
                self.rejected.append((assignment, outcome))
        self._tries += tries
        for style, count in asked.items():
            limit = _TRIES * self.quotas[style] + _SPARE_TRIES
            if not self._passed[style]:
                limit = min(limit, _HOPELESS)
            if tries[style] < count or self._tries[style] >= limit:
                self._give_up(style)

    def _give_up(self, style: str) -> None:
        self._spent.add(style)
        if self._is_flexible and style in STYLES and style != "question":
            missing = max(self.quotas[style] - len(self._passed[style]), 0)
            self.quotas.update({style: -missing, "question": missing})

    def _keep(self, query: Query) -> None:
        self._passed[query.style].append(query)
        for words in _word_sets(query):
            for word in words:
                self._by_word[word].append((words, query))

    def _repeat(self, query: Query) -> Rejection | None:
        """Two drafts of one question are a repeat, however differently they were reworded."""
        for words in _word_sets(query):
            # A repeat shares most words, and so one of the rarer half.
            rare = sorted(words, key=lambda word: (len(self._by_word[word]), word))[: len(words) // 2 + 1]
            for others, earlier in (each for word in rare for each in self._by_word[word]):
                if overlap(words, others) >= _REPEAT:
                    return query.rejected("duplicate", earlier.text)
        return None

    def _too_close(self) -> dict[str, int]:
        """People's queries copy a text now and then, so only the set's average is held down."""
        own = [each for each in self.chosen if each.facts]
        excess = sum(each.overlap - self._most_overlap for each in own)
        if excess <= 0 or self._tries.total() >= _TRIES_FOR_OVERLAP * self.quotas.total() + _SPARE_TRIES:
            return {}
        open_ = [each for each in own if each.style in STYLES and each.style not in self._spent]
        closest = sorted(open_, key=lambda each: -each.overlap)[: int(excess / _GAIN) + 1]
        return Counter(each.style for each in closest)


def _word_sets(query: Query) -> list[frozenset[str]]:
    return [
        frozenset(stems(text, query.lang) or [text.casefold()])
        for text in dict.fromkeys((query.text, query.draft))
    ]
