"""What the model knows of a span: its form, its neighbours, and its place in the text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from spacy.tokens import Doc

from ...lang.en.amounts import find_amounts
from ...lang.en.tags import Lexicon, Word, words_of
from ...lang.en.words import singular
from ...text.passages import entities_of
from ...text.sentences import sentences_of
from .spans import Place, is_whole, spans_of

_NEARBY_CHARS = 600  # repeats are counted over a paragraph's length, however long the document is
_COMMON = 3  # from this commonness on, a word is a feature by itself
_LABELS = {"PER": "PERSON", "GPE": "LOC"}  # so that both entity sources share their weights


class Described(NamedTuple):
    start: int
    end: int
    features: list[str]


def describe(doc: Doc, lexicon: Lexicon) -> Iterator[Described]:
    text, tokens = doc.text, [token for token in doc if not token.is_space]
    starts = [token.idx for token in tokens]
    facts = sorted([*entities_of(doc), *find_amounts(text)], key=lambda fact: fact.start)
    fact_starts = [fact.start for fact in facts]
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    for token in tokens:
        mentions[singular(token.lower_)].append(token.idx)
    paragraph = number = -1
    for sentence in sentences_of(doc):
        number = number + 1 if sentence.paragraph == paragraph else 0
        paragraph = sentence.paragraph
        own = slice(bisect_left(starts, sentence.start), bisect_left(starts, sentence.end))
        words = words_of(tokens[own], lexicon)
        own = slice(bisect_left(fact_starts, sentence.start), bisect_left(fact_starts, sentence.end))
        spans = spans_of(words, facts[own])
        shared = [f"sentence {min(number, 5)}", f"rivals {min(len(spans) // 3, 8)}"]
        shared += [f"opens {_name(word)}" for word in words[:1]]
        for (first, end), patterns in spans.items():
            start, stop = words[first].token.idx, words[end - 1].token.idx + len(words[end - 1].token)
            if is_whole(text, start, stop):
                named = [_LABELS.get(pattern, pattern) for pattern in patterns]
                features = [*_form(words[first:end], named), *_nesting((first, end), spans)]
                around = [*_neighbours(words, first, end), *_repeats(words[first:end], mentions)]
                sort = _sort(words[first:end])
                features += [*shared, *around, *(f"{sort}: {each}" for each in around)]
                yield Described(start, stop, features)


def _name(word: Word) -> str:
    return word.text if word.commonness >= _COMMON and word.tag != "C" else word.tag


def _sort(words: Sequence[Word]) -> str:
    tags = {word.tag for word in words}
    return "number" if "C" in tags else "name" if words[-1].tag == "P" else "term"


def _form(words: Sequence[Word], patterns: list[str]) -> Iterator[str]:
    tags, sort = "".join(word.tag for word in words), _sort(words)
    yield from (f"pattern {pattern}" for pattern in patterns)
    yield f"patterns {' '.join(patterns)}"
    yield f"tags {tags[:6]}"
    yield f"{sort} of {min(len(words), 8)}"
    yield f"first {_name(words[0])}"
    yield f"last {_name(words[-1])}"
    yield f"{sort} rarest {min(word.commonness for word in words)} {len(words) > 1}"
    yield f"{sort} head {words[-1].commonness} {len(words) > 1}"
    yield f"shape {words[-1].token.shape_[:5]} {len(words) > 1}"
    yield f"ending {words[-1].text[-3:]}"


def _nesting(place: Place, spans: dict[Place, list[str]]) -> Iterator[str]:
    """Whether the span is a part of another one, or cuts it."""
    found = set()
    for (first, end), patterns in spans.items():
        if (first, end) != place and first < place[1] and place[0] < end:
            is_inside, holds = first <= place[0] and place[1] <= end, place[0] <= first and end <= place[1]
            side = "starts" if first == place[0] else "ends" if end == place[1] else "is in"
            relation = side if is_inside else "holds" if holds else "cuts"
            found |= {f"{relation} {_LABELS.get(pattern, pattern)}" for pattern in patterns}
    yield from sorted(found)


def _neighbours(words: Sequence[Word], first: int, end: int) -> Iterator[str]:
    article = words[first - 1].text if first and words[first - 1].tag == "D" else ""
    first -= bool(article)
    before, after = words[max(first - 2, 0) : first], words[end : end + 2]
    left, right = ("".join(word.tag for word in side) for side in (before, after))
    yield f"article {article}"
    yield f"after {' '.join(map(_name, before[-1:]))}"
    yield f"after two {' '.join(map(_name, before))}"
    yield f"after tags {left}"
    yield f"before {' '.join(map(_name, after[:1]))}"
    yield f"before two {' '.join(map(_name, after))}"
    yield f"before tags {right}"
    yield f"between {left[-1:]} {right[:1]}"
    lead = "".join(word.tag for word in words[:first])
    yield f"bracketed {lead.count('(') > lead.count(')')}"
    yield f"verbs before {min(len(regex.findall('[VXE]+', lead)), 3)}"
    yield f"commas before {min(lead.count(','), 3)}"
    yield f"words after {min((len(words) - end) // 4, 6)}"


def _repeats(words: Sequence[Word], mentions: dict[str, list[int]]) -> Iterator[str]:
    """A name on every line is the text's subject: it belongs in questions more than in answers."""
    rarest = min(reversed(words), key=lambda word: word.commonness)
    places, at = mentions[singular(rarest.text)], rarest.token.idx
    low, here, high = (bisect_left(places, at + shift) for shift in (-_NEARBY_CHARS, 0, _NEARBY_CHARS))
    yield f"mentions {min(here - low, 3)} {min(high - here - 1, 3)}"
