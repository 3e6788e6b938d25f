"""Which of a target's drafts to prefer: the default draft ranker."""

from collections.abc import Sequence
from statistics import fmean

import regex

from ..protocols import Draft, Request
from ..text.compare import content_words, overlap, words

_SENTENCE_END = regex.compile(r"(?<=[\p{Ll}\d)\"][.?!]) (?=\p{Lu})")
_ENOUGH_WORDS = 8


def rank_drafts(drafts: Sequence[Draft], request: Request) -> list[float]:
    """The generator's own score, raised for drafts that agree with the others and keep to the text.

    Beam search favours short drafts that leave out what makes a question specific, so words from the
    answer's sentence count for a draft, and words from outside the passage count against it.
    """
    passage, sentence = content_words(request.passage), content_words(answer_sentence(request))
    wordings = [frozenset(words(draft.text)) for draft in drafts]
    ranks = []
    for draft, wording in zip(drafts, wordings, strict=True):
        content = content_words(draft.text)
        agreement = fmean(overlap(wording, other) for other in wordings)
        grounding = min(len(content & sentence), _ENOUGH_WORDS) - len(content - passage)
        ranks.append(draft.score + 0.5 * agreement + 0.05 * grounding)
    return ranks


def answer_sentence(request: Request) -> str:
    start, end = request.answer or (0, len(request.passage))
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(request.passage)), len(request.passage)]
    return request.passage[max(cut for cut in cuts if cut <= start) : min(cut for cut in cuts if cut >= end)]
