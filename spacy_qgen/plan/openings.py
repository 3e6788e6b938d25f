"""What a passage offers to each kind of question: a concept to blank, or a reason to ask for."""

from collections.abc import Iterator
from functools import cached_property

from ..ask.records import Idea, Source
from ..lang.en.reasons import styles_for
from ..protocols import Target
from ..text.compare import content_words, roots
from ..text.passages import Span
from .needs import meet

_CLUES = (10, 5)  # content words beside a blank: where a term is only in bold, and where it is defined


class Openings:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._cues: dict[Target, dict[str, Span]] = {}

    def cues(self, place: Target) -> dict[str, Span]:
        """The first sentence for each style of deep question. Without one, a model makes a reason up."""
        if place not in self._cues:
            outline = self._source.outline
            spans = (
                each for each in outline.spans(place.start, place.end) if 0 in outline.asides[slice(*each)]
            )
            found = [(style, span) for span in spans for style in styles_for(outline.text[slice(*span)])]
            self._cues[place] = dict(sorted(dict(reversed(found)).items()))
        return self._cues[place]

    def answers(self, idea: Idea, place: Target) -> Iterator[Target]:
        """A term in a sentence that explains it. For any other idea, the passage's best spans."""
        if not idea.mentions:
            yield from (Target(each.start, each.end, 1.0) for each in self._spans if meet(each, place))
        for span in idea.mentions:
            if meet(target := Target(*span, 1.0), place) and self._is_told(idea, span):
                yield target

    def beside(self, idea: Idea, place: Target) -> Iterator[Target]:
        """The best spans of the sentences that name a term."""
        sentence_at = self._source.outline.sentence_at
        named = {sentence_at(start) for start, _ in idea.mentions}
        own = (each for each in self._spans if meet(each, place) and sentence_at(each.start) in named)
        return (Target(each.start, each.end, 1.0) for each in own)

    def _is_told(self, idea: Idea, span: Span) -> bool:
        """Whether the rest of its sentence is enough to tell the term, and does not name it again."""
        terms, outline = self._source.terms, self._source.outline
        rest = outline.line(*span).replace(outline.text[slice(*span)], "", 1)
        has_clues = len(content_words(rest)) >= _CLUES[bool(terms.cue(*span))]
        # "Burn down their own barn" spells out "Barnburners".
        is_spelt = " " not in idea.name and any(
            len(w) > 3 and w in idea.name.lower() for w in content_words(rest)
        )
        is_acronym = idea.name.isupper() and "()" in rest  # in brackets after its full name
        is_named = is_spelt or is_acronym or roots(idea.name) <= roots(rest)
        return bool(terms.definedness(*span)) and has_clues and not is_named

    @cached_property
    def _spans(self) -> list[Target]:
        return sorted(self._source.spans(), key=lambda target: -target.score)
