"""The target ranker for other languages than English: names, numbers and nouns, by plain rules."""

from collections import Counter
from collections.abc import Iterator

import regex
from spacy.tokens import Doc

from ...protocols import Target
from ...text.compare import content_words
from ...text.passages import Outline, Span
from ...text.terms import cue_at
from ...text.tokens import UNSPACED, tokenize
from .spans import is_whole

_NOUN, _NUMBER, _NAME = 0.3, 0.4, 0.5
_DEFINED, _RECURS = 0.2, 0.1
_LEAST_LETTERS = 4
_ONE_OF_SEVERAL = 0.15
_PARTICLE = regex.compile(
    r" (?:(?:d[aeiou]s?|del(?:l[aoe])?|v[ao]n|of|le|el|il) (?:l[ao]s? |der )?|d(?:ell)?['’])?"
)
_BY_UNSPACED = regex.compile(f"(?=[{UNSPACED}])")


def plain_targets(doc: Doc, outline: Outline) -> list[Target]:
    text, lang = outline.text, outline.lang
    is_tagged = outline.is_annotated and doc.has_annotation("POS")
    scores = dict.fromkeys(_tagged(doc) if is_tagged else _guessed(outline), _NOUN)
    for start, end in _whole_entities(outline):
        start += len(found[0]) if (found := lang.article.match(text[start:end])) else 0
        scores[start, end] = _NUMBER if regex.match(r"\W*\d", text[start:end]) else _NAME
    words = {span: content_words(text[slice(*span)], lang) for span in scores}
    counts = Counter(words.values())

    def score(span: Span) -> float:
        start, end = span
        beside = (*text[max(start - 12, 0) : start].split()[-1:], *text[end : end + 12].split()[:1])
        gain = _DEFINED * cue_at(text, start, end, lang) + _RECURS * (counts[words[span]] > 1)
        return scores[span] + gain - _ONE_OF_SEVERAL * any(map(lang.one_of_several.fullmatch, beside))

    return [Target(*span, score(span)) for span in sorted(scores) if _stands_alone(text, *span)]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Where a script has no spaces, every word touches the next."""
    return is_whole(text, start, end) or bool(_BY_UNSPACED.match(text, end))


def _whole_entities(outline: Outline) -> list[Span]:
    """Capitals alone would cut "Alcalá de Henares" in two. An adjective of a people is no answer."""
    spans: list[Span] = []
    is_open = False
    for each in (each for each in outline.entities if not (each.text.islower() and each.text.isalpha())):
        is_name = each.label == "NAME"
        goes_on = is_open and is_name and _PARTICLE.fullmatch(outline.text, spans[-1][1], each.start)
        spans.append((spans.pop()[0] if goes_on else each.start, each.end))
        is_open = is_name
    return spans


def _tagged(doc: Doc) -> Iterator[Span]:
    for token in doc:
        if token.pos_ == "NOUN" and not token.ent_type and not token.is_stop and len(token) >= _LEAST_LETTERS:
            yield token.idx, token.idx + len(token)


def _guessed(outline: Outline) -> Iterator[Span]:
    """A word with a noun's capital, or else one that follows an article or a phrase such as "is called"."""
    text, lang = outline.text, outline.lang
    tokens = tokenize(text, lang)
    for place, token in enumerate(tokens):
        if token.kind != "word" or len(token.key) < _LEAST_LETTERS or lang.is_stop_word(token.key):
            continue
        if lang.capitalizes_nouns:
            is_noun = token.text.istitle() and lang.is_noun(token.text) and not lang.is_word(token.key)
        else:
            is_led = (place > 0 and tokens[place - 1].key in lang.articles) or cue_at(
                text, token.start, token.end, lang
            )
            # An adjective may come before its noun, so the phrase must end with the word.
            after = tokens[place + 1] if place + 1 < len(tokens) else token
            is_noun = bool(
                is_led and token.text.islower() and (after.kind == "mark" or lang.is_stop_word(after.key))
            )
        if is_noun:
            yield token.start, token.end
