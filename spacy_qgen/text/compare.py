"""Comparing questions, answers and passages by their words."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from ..lang.en.words import FUNCTION_WORDS, bases_of, root, singular
from .tokens import tokenize


def words(text: str) -> list[str]:
    return [
        token.key for token in tokenize(text) if token.kind != "mark" and token.key not in ("the", "a", "an")
    ]


def wording(question: str) -> tuple[str, ...]:
    """What two spellings of one question share."""
    return tuple(words(question))


@lru_cache(256)  # each draft of a target is compared with the same passage and sentence
def content_words(text: str) -> frozenset[str]:
    every = words(text)
    return frozenset([singular(word) for word in every if word not in FUNCTION_WORDS] or every)


def roots(text: str) -> frozenset[str]:
    """Content words, cut so that "diffuses" and "diffusion" are one."""
    return frozenset(map(root, content_words(text)))


def root_counts(text: str) -> Counter[str]:
    return Counter(_roots_in_order(text))


def seams(question: str, sentence: str) -> int:
    """How often a question joins two content words that do not follow each other in the sentence."""
    known = set(pairwise(_roots_in_order(sentence)))
    return sum(pair not in known for pair in pairwise(_roots_in_order(question)))


def _roots_in_order(text: str) -> list[str]:
    return [root(singular(word)) for word in words(text) if word not in FUNCTION_WORDS]


def has_forms(own: Collection[str], wanted: Iterable[str]) -> bool:
    """Whether each wanted word is there in some form, as "volcano" is in "volcanic"."""
    bases = {base for word in own for base in bases_of(word)}
    return all(bases & bases_of(word) for word in wanted)


def holds(text: str, answer: str) -> bool:
    wanted = content_words(answer)
    if not wanted:  # an answer of symbols alone
        return answer in text
    return wanted <= {form for word in words(text) for form in (word, singular(word))}


def answer_match(first: str, second: str) -> float:
    """Token F1 of two answers, or 0 where each says something that the other does not.

    "Lake Fenn" and "Lake Orrin" share half their words and none of their meaning.
    """
    a, b = Counter(words(first)), Counter(words(second))
    shared = (a & b).total()
    if not shared:
        return 0.0
    f1 = 2 * shared / (a.total() + b.total())
    return f1 if a <= b or b <= a or f1 >= 0.8 else 0.0


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
