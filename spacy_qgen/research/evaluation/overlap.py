"""BLEU-4 and METEOR against a reference, and how much one pair's questions differ from each other."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

import numpy
from nltk.corpus import wordnet
from nltk.translate.meteor_score import single_meteor_score
from sacrebleu.metrics.bleu import BLEU

_BLEU = BLEU(lowercase=True, effective_order=True)


def _tokens(text: str) -> list[str]:
    return _BLEU.tokenizer(text.lower()).split()


def bleu_counts(prediction: str, reference: str) -> list[int]:
    """What a corpus's BLEU sums up: matched n-grams, all n-grams, and the two lengths."""
    score = _BLEU.sentence_score(prediction, [reference])
    return [*score.counts, *score.totals, score.sys_len, score.ref_len]


def corpus_bleu(sums: numpy.ndarray) -> float:
    values = sums.astype(int).tolist()
    return BLEU.compute_bleu(values[:4], values[4:8], values[8], values[9], smooth_method="exp").score / 100


class _NoSynonyms:
    def synsets(self, word: str) -> list[Any]:
        return []


@cache
def meteor() -> tuple[str, Callable[[str, str], float]]:
    """Its name and its function. Where NLTK has no WordNet, the figure is lower and the name says so."""
    name, synonyms = "meteor_no_synonyms", _NoSynonyms()
    with suppress(LookupError):
        wordnet.ensure_loaded()
        name, synonyms = "meteor", wordnet
    return name, lambda prediction, reference: single_meteor_score(
        _tokens(reference), _tokens(prediction), wordnet=synonyms
    )


def diversity(questions: Sequence[str]) -> dict[str, float]:
    """Of one pair's questions: each one's mean BLEU against the others, and the share of distinct bigrams."""
    if len(questions) < 2:
        return {}
    scores = [
        _BLEU.sentence_score(text, [*questions[:place], *questions[place + 1 :]]).score / 100
        for place, text in enumerate(questions)
    ]
    bigrams = [bigram for text in questions for bigram in pairwise(_tokens(text))]
    return {"self_bleu": float(numpy.mean(scores)), "distinct2": len(set(bigrams)) / max(len(bigrams), 1)}
