"""What a passage offers to each kind of question: a concept to blank, or a reason to ask for."""

from collections.abc import Iterator
from functools import cached_property

from ..ask.records import Idea, Source
from ..lang.en.questions import FIRST_PERSON
from ..lang.en.reasons import cue_of
from ..lang.en.standalone import outside_reference
from ..protocols import Target
from ..text.compare import content_words, roots
from ..text.passages import Span
from .needs import meet

_CLUES = (10, 5)  # content words beside a blank: where a term is only in bold, and where it is defined
_LEAST_WORDS = 4
_ENOUGH_CLUES, _PRONOUN_COST, _SPEECH_COST = 12, 3, 6  # in content words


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
            found = [
                (style, span)
                for span in spans
                for style in outline.lang.styles_for(outline.text[slice(*span)])
            ]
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

    def statements(self, idea: Idea, place: Target, asks_why: bool) -> list[Span]:
        """The sentences to draft a question on, the most promising first. For a term, those that name it."""
        outline = self._source.outline
        named = {span for mention in idea.mentions for span in outline.spans(*mention)}
        texts = {
            span: outline.text[slice(*span)]
            for span in outline.spans(place.start, place.end)
            if 0 in outline.asides[slice(*span)] and (span in named or not named)
        }

        def promise(span: Span) -> tuple[bool, bool, int]:
            return (
                asks_why and bool(cue_of(texts[span])),
                bool(idea.words & roots(texts[span])),
                _worth(texts[span]),
            )

        stated = (s for s, text in texts.items() if len(text.split()) >= _LEAST_WORDS and text[-1] != "?")
        return sorted(stated, key=promise, reverse=True)

    def _is_told(self, idea: Idea, span: Span) -> bool:
        """Whether the rest of its sentence is enough to tell the term, and does not name it again."""
        terms, outline = self._source.terms, self._source.outline
        rest = outline.line(*span).replace(outline.text[slice(*span)], "", 1)
        has_clues = len(content_words(rest, outline.lang)) >= _CLUES[bool(terms.cue(*span))]
        # "Burn down their own barn" spells out "Barnburners".
        is_spelt = " " not in idea.name and any(
            len(w) > 3 and w in idea.name.lower() for w in content_words(rest, outline.lang)
        )
        is_acronym = idea.name.isupper() and "()" in rest  # in brackets after its full name
        is_named = is_spelt or is_acronym or roots(idea.name, outline.lang) <= roots(rest, outline.lang)
        return bool(terms.definedness(*span)) and has_clues and not is_named

    @cached_property
    def _spans(self) -> list[Target]:
        return sorted(self._source.spans(), key=lambda target: -target.score)


def _worth(sentence: str) -> int:
    """The generator often mistakes who "he" is, and more often who says "I"."""
    is_speech = FIRST_PERSON.search(sentence) or sentence.startswith(tuple("\"“'‘"))
    cost = _SPEECH_COST if is_speech else _PRONOUN_COST * bool(outside_reference(sentence))
    return min(len(content_words(sentence)), _ENOUGH_CLUES) - cost
