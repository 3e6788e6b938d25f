"""How good a question is likely to be, and the step that drops those below the user's limit."""

import math
from collections.abc import Iterator, Sequence

from ..ask.records import Item, Verdict
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..protocols import Draft
from ..question import Rejection
from ..text.compare import content_words

UNKNOWN_LIKELIHOOD = 0.55
_ENOUGH_CLUES = 6


def likelihood_of(draft: Draft) -> float:
    """Of a token, on average. A generator that has no log-probabilities leaves the score at 0."""
    return math.exp(draft.score) if draft.score < 0 else UNKNOWN_LIKELIHOOD


def grounding(text: str, passage: str, lang: LanguageRules = ENGLISH) -> float:
    """The share of its content words that the passage has."""
    own = content_words(text, lang)
    return len(own & content_words(passage, lang)) / max(len(own), 1)


def promise(
    question: str, likelihood: float, sentence: str, passage: str, lang: LanguageRules = ENGLISH
) -> float:
    """From 0 to 1. A garbled draft is unlikely, and a vague one takes little from the answer's sentence."""
    clues = min(len(content_words(question, lang) & content_words(sentence, lang)) / _ENOUGH_CLUES, 1)
    value = 0.65 * min(max(likelihood, 0), 1) + 0.2 * clues + 0.15 * grounding(question, passage, lang)
    return value * (0.8 if lang.outside_reference(question) else 1)


def check_score(least: float, items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        score = round(item.score, 3)
        yield item if score >= least else Rejection(item.text, "low_score", str(score))
