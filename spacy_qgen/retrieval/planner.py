"""Which part of the corpus each query is written on."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

from ..lang.detect import other_language
from ..text.compare import overlap
from .bm25 import stems
from .collection import Collection
from .excerpts import Excerpt, has_prose, windows
from .mix import MULTI_HOP, UNANSWERABLE, suits
from .queries import Assignment

_GOLDEN = (5**0.5 - 1) / 2
_EXCERPT_CHARS = 700
_BRIEF_CHARS = 400  # of each of two passages, or of one that only sets a topic
_PARTNERS = 8  # nearest chunks, among which a second passage is sought
_ALIKE, _SAME = 0.25, 0.6  # by the share of their words: two passages may say the same, or surely do


class Planner:
    """Chunks come in an order of which any start is spread evenly. None comes twice until all have come."""

    def __init__(self, corpus: Collection, seed: int, is_named: bool = False) -> None:
        """Unless the user has named the language, a passage in another than its document's gets no query."""
        self._is_named = is_named
        self._corpus = corpus
        self._seed = seed
        self._order = _spread(corpus, random.Random(seed).random())
        self._uses = Counter[int]()
        self._given: set[Assignment] = set()
        self._streams: dict[str, Iterator[Assignment]] = {}

    def take(self, style: str, wanted: int) -> list[Assignment]:
        """Fewer, once the corpus has no more for that style."""
        return list(islice(self._streams.setdefault(style, self._stream(style, wanted)), wanted))

    def _stream(self, style: str, wanted: int) -> Iterator[Assignment]:
        places = [place for place in self._order if suits(style, self._corpus.chunks[place])]
        if len(places) <= 2 * wanted:  # too few to spread the style over, so they only go first
            places += self._order
        offers = {place: self._offers(style, place) for place in places}
        for turn in count():
            if not offers:
                return
            for place in [each for each in offers if self._uses[each] <= turn]:
                if self._uses[place] > turn:  # another style has taken it since
                    continue
                if offer := next((each for each in offers[place] if each not in self._given), None):
                    self._given.add(offer)
                    self._uses[place] += 1
                    yield offer
                else:
                    del offers[place]

    def _offers(self, style: str, place: int) -> Iterator[Assignment]:
        """Each excerpt of the chunk for the writer to choose from, and then each of its sentences."""
        excerpts = self._excerpts(
            place, _BRIEF_CHARS if style in (MULTI_HOP, UNANSWERABLE) else _EXCERPT_CHARS
        )
        if style == MULTI_HOP:
            yield from (
                Assignment(style, (each, other)) for each in excerpts for other in self._partners(each)
            )
            return
        numbered = ((each, *line) for each in excerpts for line in enumerate(each.lines, 1))
        cued = {
            Assignment(style, (each,), number): line.text
            for each, number, line in numbered
            if not line.is_code
        }
        if style == "symptom" and suits(style, self._corpus.chunks[place]):
            yield from (
                each for each, sentence in cued.items() if self._corpus.lang(place).trouble.search(sentence)
            )
            return
        yield from (Assignment(style, (each,)) for each in excerpts)
        if style != UNANSWERABLE:
            yield from cued

    def _excerpts(self, place: int, size: int) -> list[Excerpt]:
        """A chunk most often says at its start what it is about. A long row has many starts."""
        excerpts = [self._corpus.excerpt(place, each) for each in windows(self._corpus.lines(place), size)]
        own = [each for each in excerpts if self._is_askable(each)]
        if len(own) > 4:
            random.Random(f"{self._seed} {place}").shuffle(own)
        return own

    def _partners(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        """Passages on a related matter in other sections, the nearest first, and those alike last."""
        corpus, lang = self._corpus, self._corpus.lang(excerpt.place)
        words, alike = frozenset(stems(excerpt.text, lang)), []
        for place in corpus.search(excerpt.titled, _PARTNERS, excerpt.place):
            other = corpus.excerpt_about(place, excerpt.text, _BRIEF_CHARS)
            is_apart = other.topic != excerpt.topic or abs(place - excerpt.place) > 1
            if (
                is_apart
                and Assignment(MULTI_HOP, (other, excerpt)) not in self._given
                and self._is_askable(other)
            ):
                if (shared := overlap(words, frozenset(stems(other.text, lang)))) < _ALIKE:
                    yield other
                elif shared < _SAME:
                    alike.append(other)
        yield from alike

    def _is_askable(self, excerpt: Excerpt) -> bool:
        prose = " ".join(line.text for line in excerpt.lines if not line.is_code)
        language = self._corpus.chunks[excerpt.place].language
        return has_prose(excerpt.lines) and (self._is_named or not other_language(prose, language))


def _spread(corpus: Collection, shift: float) -> list[int]:
    """The places of the chunks, and of a text that stands twice only the first."""
    firsts: dict[str, int] = {}
    for place, chunk in enumerate(corpus.chunks):
        firsts.setdefault(chunk.text, place)
    places = list(firsts.values())
    return [places[at] for at in sorted(range(len(places)), key=lambda at: (shift + at * _GOLDEN) % 1)]
