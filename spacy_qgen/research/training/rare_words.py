"""The pool of words that stand for unknown names under the `rare_word` strategy."""

import random
from collections import Counter
from collections.abc import Iterable

import regex

from ...lang.en.words import FUNCTION_WORDS, NUMBER_WORDS

POOL_SIZE = 200  # the guard rejects each of them, so a larger pool would cost more good questions
_TIMES = range(2, 6)


def rare_words(texts: Iterable[str], seed: int) -> list[str]:
    """Words that occur 2 to 5 times. A passage that several questions share counts once."""
    words = Counter(word for text in set(texts) for word in regex.findall(r"\w+(?:['’-]\w+)*", text))
    times: Counter[str] = Counter()
    for word, count in words.items():
        times[word.lower()] += count
    # Only words that the corpus writes in lower case: a rare name would teach the model to invent names.
    rare = sorted(
        word
        for word in words.keys() - FUNCTION_WORDS - NUMBER_WORDS
        if times[word] in _TIMES and regex.fullmatch("[a-z]{4,}", word)
    )
    return sorted(random.Random(seed).sample(rare, min(POOL_SIZE, len(rare))))
