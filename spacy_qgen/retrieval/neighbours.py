"""The chunks nearest to a query: which of them answer it too, and which only seem to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from .collection import Collection
from .judge import Judge
from .queries import Fact, Outcome, Query

_WINDOW_CHARS = 450
_COPIED_CHARS = 60  # evidence of this length is the same fact wherever it stands
_MAYBE = 0.3  # an unanswerable query is dropped on a mere doubt
# The embedded models are right only where they are sure, so a chunk between these gets no label.
_UNRELATED, _RELATED, _SURE = 0.05, 0.5, 0.85


@dataclass(frozen=True)
class Neighbours:
    corpus: Collection
    judge: Judge
    count: int

    def check_unanswerable(self, queries: Sequence[Query]) -> list[Outcome]:
        """Against its own chunk and then the nearest, which become its hard negatives."""
        near = {each: [each.home, *self._nearest(each)] for each in queries if not each.facts}
        answering: dict[Query, int] = {}
        for rank in range(self.count + 1):
            own = [(each, at[rank]) for each, at in near.items() if rank < len(at) and each not in answering]
            chances = self.judge.answers([(self._window(*each), each[0].text) for each in own], unsure=1)
            answering |= (pair for pair, chance in zip(own, chances, strict=True) if chance >= _MAYBE)
        return [
            each.rejected("answerable", f"see {self.corpus.chunks[answering[each]].id}")
            if each in answering
            else replace(each, negatives=tuple(near.get(each, ())))
            for each in queries
        ]

    def label(self, queries: Sequence[Query]) -> list[Query]:
        """With the other chunks that answer each, and the near misses."""
        queries = [with_copies(self.corpus, each) for each in queries]
        pairs = [(each, place) for each in queries if each.facts for place in self._nearest(each)]
        verdicts = list(zip(pairs, self._verdicts(pairs), strict=True))

        def places(query: Query, verdict: bool | None) -> tuple[int, ...]:
            return tuple(place for (own, place), each in verdicts if own is query and each is verdict)

        return [
            replace(
                each,
                also_relevant=each.also_relevant + places(each, True),
                negatives=each.negatives + places(each, False),
                undecided=places(each, None),
            )
            for each in queries
        ]

    def _nearest(self, query: Query) -> list[int]:
        """A chunk with the same answer may lack the query's words, so the answer's are looked for too."""
        own = {query.home, *query.sources, *query.also_relevant}
        texts = (f"{query.draft} {query.reference}", query.text)
        found = (self.corpus.search(each, self.count + len(own), query.home) for each in texts)
        ranked = dict.fromkeys(chain.from_iterable(zip_longest(*found)))
        return [place for place in ranked if place is not None and place not in own][: self.count]

    def _verdicts(self, pairs: Sequence[tuple[Query, int]]) -> list[bool | None]:
        """Whether each chunk answers its query, or None where the models cannot tell."""
        if self.judge.entailment is None:
            chances = self.judge.answers([(self._window(*each), each[0].draft) for each in pairs], unsure=0.5)
            return [None if chance == 0.5 else chance > 0.5 for chance in chances]
        related = {each: self._relatedness(*each) for each in pairs}
        clear = [each for each in pairs if not _UNRELATED <= related[each] < _RELATED]
        chances = self.judge.answers([(self._window(*each), each[0].draft) for each in clear], unsure=0.5)
        agreed = {
            each: related[each] >= _RELATED
            for each, chance in zip(clear, chances, strict=True)
            if (chance >= _SURE if related[each] >= _RELATED else chance < _MAYBE)
        }
        return list(map(agreed.get, pairs))

    def _relatedness(self, query: Query, place: int) -> float:
        claims = [*(fact.text for fact in query.facts), f'This answers the query "{query.draft}".']
        text = self._window(query, place)
        return max(self.judge.supports([(text, claim) for claim in claims]))

    def _window(self, query: Query, place: int) -> str:
        return self.corpus.excerpt_about(place, f"{query.draft} {query.reference}", _WINDOW_CHARS).titled


def with_copies(corpus: Collection, query: Query) -> Query:
    """The chunks that hold the same evidence word for word are relevant, however many there are."""
    found = dict.fromkeys(place for fact in query.facts for place in _holding(corpus, fact))
    return replace(query, also_relevant=tuple(place for place in found if place not in query.sources))


def _holding(corpus: Collection, fact: Fact) -> list[int]:
    own = corpus.chunks[fact.place].text
    quotes = [own[line.start : line.end] for line in fact.evidence]
    quotes = quotes if sum(map(len, quotes)) >= _COPIED_CHARS else [own]
    first = (place for place, each in enumerate(corpus.chunks) if quotes[0] in each.text)
    return [place for place in first if all(quote in corpus.chunks[place].text for quote in quotes)]
