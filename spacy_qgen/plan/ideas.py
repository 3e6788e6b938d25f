"""A document's main ideas, each with the passages that explain it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from heapq import nlargest

from ..ask.records import Idea, Source
from ..lang.en.aids import TASK_WORDS
from ..protocols import Target
from ..text.compare import root_counts, roots
from ..text.lookup import Lookup
from ..text.passages import PASSAGE_CHARS, Span
from .stretches import stretches_of

# An idea's turn comes by its weight, divided by one more than the questions that it has.
_OBJECTIVE, _HEADING, _TERM = 4.0, 2.0, 1.2
_TERM_CHARS = 600  # around a definition
_TERM_WORDS = 4
_PLACES = 4  # for an objective or a topic
_CANDIDATES = 50  # passages that are weighed closely
_NEARLY_BEST = 0.6
_TASK_ROOTS = roots(" ".join(TASK_WORDS))


def ideas_of(source: Source, topics: Sequence[str] = ()) -> list[Idea]:
    """The user's topics, or else the document's objectives, terms, headings and passages."""
    finder = _Finder(source)
    return list(map(finder.topic, topics)) if topics else list(finder.own_ideas())


def idea_at(source: Source, start: int, end: int) -> Idea:
    """For a span that the user points at: a term where it stands, or else the span's own sentences."""
    outline = source.outline
    words, sentences = outline.text[start:end].split(), outline.spans(start, end)
    if (
        len(words) <= _TERM_WORDS
        and len(sentences) == 1
        and roots(name := " ".join(words).strip(".,;:"), outline.lang)
    ):
        passage = outline.around(start, end, _TERM_CHARS)
        return Idea(name, "topic", 1.0, [Target(passage.start, passage.end, 1.0)], mentions=[(start, end)])
    whole = Target(sentences[0][0], sentences[-1][1], 1.0)
    if whole.end - whole.start <= PASSAGE_CHARS:
        return Idea("", "passage", 1.0, [whole])
    parts = (
        Target(max(each.start, whole.start), min(each.end, whole.end), each.score)
        for each in stretches_of(outline)
    )
    places = sorted((each for each in parts if each.start < each.end), key=lambda each: -each.score)
    return Idea("", "passage", 1.0, places)


class _Finder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._roots = cache(partial(roots, lang=source.outline.lang))
        self._outline = outline = source.outline
        self._stretches = stretches_of(outline)
        self._lookup = Lookup((outline.text[each.start : each.end] for each in self._stretches), outline.lang)
        self._title = roots(" ".join(map(self._words, outline.layout.headings(len("# ")))), outline.lang)

    def own_ideas(self) -> Iterator[Idea]:
        aids = self._outline.aids
        for span in aids.objectives:
            yield self._phrase(self._words(span), "objective", _OBJECTIVE)
        stressed = [
            roots(" ".join(map(self._words, spans)), self._outline.lang)
            for spans in (aids.objectives, aids.summaries)
        ]
        for term in self._source.terms.all:
            words = roots(term.name, self._outline.lang)
            spread = min(len(self._lookup.holding(words)), 4) / 4
            weight = _TERM + 0.3 * (spread + sum(words <= each for each in stressed))
            yield self._term(
                term.name, "term", weight, self._source.terms.mentions(term.name) or [term.mention]
            )
        sections: defaultdict[Span, list[Target]] = defaultdict(list)
        for stretch in self._stretches:
            for heading in self._outline.layout.headings(stretch.start)[-1:]:
                sections[heading].append(stretch)
        for heading, own in sections.items():
            own.sort(key=lambda stretch: -stretch.score)
            if heading[0] > self._outline.sentences[0].start:  # the title names the whole
                yield Idea(self._words(heading), "heading", _HEADING * min(1.5 * own[0].score, 1), own)
        yield from (Idea("", "passage", each.score, [each]) for each in self._stretches)

    def topic(self, name: str) -> Idea:
        """Its weight says how well the document explains it."""
        if not (mentions := self._source.terms.mentions(name)):
            idea = self._phrase(name, "topic", 1.0)
            known = [word for word in idea.words if self._lookup.count(word)]
            is_there = 2 * len(known) > len(idea.words) or len(known) > 1
            return (
                replace(idea, weight=len(known) / len(idea.words))
                if is_there
                else replace(idea, weight=0, places=())
            )
        depth = self._source.terms.definedness(*mentions[0]) + min(len(mentions), 10) / 10
        return self._term(name, "topic", 1 + depth, mentions)

    def _term(self, name: str, source: str, weight: float, mentions: Sequence[Span]) -> Idea:
        places: list[Target] = []
        for start, end in mentions:
            if len(places) < _PLACES and not any(each.start <= start < each.end for each in places):
                is_entry = self._outline.aids.repeats(start)
                passage = self._outline.around(start, end, 0 if is_entry else _TERM_CHARS)
                places.append(Target(passage.start, passage.end, 1.0))
        return Idea(name, source, weight, places, mentions=mentions)

    def _phrase(self, name: str, source: str, weight: float) -> Idea:
        """Explained by the full passages that dwell on its rarer words, or define one of its terms."""
        words, lookup = (
            roots(name, self._outline.lang) - _TASK_ROOTS or roots(name, self._outline.lang),
            self._lookup,
        )
        defined = [
            (term.mention[0], own)
            for term in self._source.terms.all
            if (own := self._roots(term.name)) & words
        ]
        # The words of the title are in all of the document's objectives, and tell none apart.
        values = {word: lookup.weight([word]) / (1 + (word in self._title)) for word in sorted(words)}
        fits = {}
        matches = lookup.matches(words)
        for place in sorted(nlargest(_CANDIDATES, matches, key=matches.__getitem__)):
            stretch = self._stretches[place]
            counts, named = self._contents[place]
            terms = (
                own
                for at, own in defined
                if stretch.start <= at < stretch.end and 2 * len(own & words) > len(own)
            )
            is_defined = frozenset().union(*terms).__contains__
            fit = sum(
                value * (counts[word] / (counts[word] + 1) + 0.3 * (word in named) + 0.5 * is_defined(word))
                for word, value in values.items()
            )
            fits[stretch] = fit * (0.5 + stretch.score)
        best = sorted(fits, key=lambda each: -fits[each])[:_PLACES]
        places = [each for each in best if fits[each] >= _NEARLY_BEST * fits[best[0]]]
        return Idea(name, source, weight, places, words)

    @cached_property
    def _contents(self) -> list[tuple[Counter[str], frozenset[str]]]:
        """Of each stretch: how often it has each root, and the roots of its heading."""
        text, headings = self._outline.text, self._outline.layout.headings
        return [
            (
                root_counts(text[each.start : each.end], self._outline.lang),
                roots(" ".join(map(self._words, headings(each.start)[-1:])), self._outline.lang),
            )
            for each in self._stretches
        ]

    def _words(self, span: Span) -> str:
        return " ".join(self._outline.text[slice(*span)].split())
