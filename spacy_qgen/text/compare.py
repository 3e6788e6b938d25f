"""Comparing questions, answers and passages by their words."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from .tokens import tokenize


def words(text: str, lang: LanguageRules = ENGLISH) -> list[str]:
    tokens = tokenize(text, lang)
    return [token.key for token in tokens if token.kind != "mark" and token.key not in lang.articles]


def wording(question: str, lang: LanguageRules = ENGLISH) -> tuple[str, ...]:
    """What two spellings of one question share."""
    return tuple(words(question, lang))


@lru_cache(256)  # each draft of a target is compared with the same passage and sentence
def content_words(text: str, lang: LanguageRules = ENGLISH) -> frozenset[str]:
    every = words(text, lang)
    return frozenset([lang.lemma(word) for word in every if not lang.is_stop_word(word)] or every)


def roots(text: str, lang: LanguageRules = ENGLISH) -> frozenset[str]:
    """Content words, cut so that "diffuses" and "diffusion" are one."""
    return frozenset(map(lang.root, content_words(text, lang)))


def root_counts(text: str, lang: LanguageRules) -> Counter[str]:
    return Counter(_roots_in_order(text, lang))


def seams(question: str, sentence: str) -> int:
    """How often an English question joins two content words that do not follow each other in the sentence."""
    known = set(pairwise(_roots_in_order(sentence, ENGLISH)))
    return sum(pair not in known for pair in pairwise(_roots_in_order(question, ENGLISH)))


def _roots_in_order(text: str, lang: LanguageRules) -> list[str]:
    return [lang.root(lang.lemma(word)) for word in words(text, lang) if not lang.is_stop_word(word)]


def has_forms(own: Collection[str], wanted: Iterable[str], lang: LanguageRules = ENGLISH) -> bool:
    """Whether each wanted word is there in some form, as "volcano" is in "volcanic"."""
    bases = {base for word in own for base in lang.bases_of(word)}
    return all(bases & lang.bases_of(word) for word in wanted)


def holds(text: str, answer: str, lang: LanguageRules = ENGLISH) -> bool:
    wanted = content_words(answer, lang)
    if not wanted:  # an answer of symbols alone
        return answer in text
    return wanted <= {form for word in words(text, lang) for form in (word, lang.lemma(word))}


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
