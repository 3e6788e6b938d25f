"""Finding the sentences that bear on a question, in a whole document."""

from collections.abc import Sequence

from .compare import roots
from .passages import Outline, Span

_WORDS_PER_SENTENCE = 6  # of a long answer, which may have more than `most` sentences


def grounds_of(outline: Outline, question: str, answer: str = "", most: int = 4) -> list[Span]:
    """The best sentence for the two together, that for the question alone, and those for the other words.

    A wrong answer leads to a sentence of its own, so the question's is needed to show that it is wrong.
    """
    lookup, asked, key = outline.lookup, roots(question, outline.lang), roots(answer, outline.lang)
    together = lookup.matches(asked | key)

    def best(words: frozenset[str], found: Sequence[int]) -> int | None:
        def fit(place: int) -> float:
            near = [together.get(each, 0) for each in (place - 1, place + 1) if _adjoin(outline, place, each)]
            is_near = any(_adjoin(outline, place, each) for each in found)
            return (own[place] + 0.25 * max(near, default=0) + 0.1 * together[place]) * (1 + 0.5 * is_near)

        own = lookup.matches(words)
        return max(own, key=fit, default=None)

    found = list(dict.fromkeys(each for each in (best(asked | key, ()), best(asked, ())) if each is not None))
    left = (asked | key).difference(*(lookup.words[place] for place in found))
    while len(found) < most + len(key) // _WORDS_PER_SENTENCE and (place := best(left, found)) is not None:
        shared = lookup.words[place] & left
        if len(shared) > 1 or shared & key or _adjoin(outline, place, found[0]):
            found.append(place)
        left -= shared
    spans = [outline.sentences[place][:2] for place in found]
    for place, span in zip(found, list(spans), strict=True):
        if _adjoin(outline, place, place - 1) and outline.lang.outside_reference(
            outline.text[slice(*span)][:40]
        ):
            spans.append(outline.sentences[place - 1][:2])  # it says what "they" are
    return sorted(set(spans))


def _adjoin(outline: Outline, place: int, other: int) -> bool:
    """Whether two sentences are in one paragraph."""
    sentences = outline.sentences
    return 0 <= other < len(sentences) and sentences[place].paragraph == sentences[other].paragraph
