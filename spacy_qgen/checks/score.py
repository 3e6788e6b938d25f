"""How good a question is likely to be: before the reader has seen it, and after."""

import math

from ..lang.en.standalone import outside_reference
from ..protocols import Reading
from ..text.compare import content_words, overlap

_ENOUGH_CLUES = 6


def grounding(text: str, passage: str) -> float:
    """The share of its content words that the passage has."""
    own = content_words(text)
    return len(own & content_words(passage)) / max(len(own), 1)


def promise(question: str, log_probability: float, sentence: str, passage: str) -> float:
    """From 0 to 1. A garbled draft is unlikely, and a vague one takes little from the answer's sentence."""
    clues = min(len(content_words(question) & content_words(sentence)) / _ENOUGH_CLUES, 1)
    value = 0.65 * math.exp(min(log_probability, 0)) + 0.2 * clues + 0.15 * grounding(question, passage)
    return value * (0.8 if outside_reference(question) else 1)


def read_score(promise: float, answer: str, reading: Reading) -> float:
    match = overlap(content_words(reading.text), content_words(answer))
    return 0.55 * promise + match * (0.35 + 0.1 * reading.score)
