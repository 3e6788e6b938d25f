"""Which of a target's drafts to prefer: the default draft ranker."""

from collections.abc import Sequence
from statistics import fmean

from ..protocols import Draft, Request
from ..text.compare import content_words, overlap, words

_ENOUGH_WORDS = 8


def rank_drafts(drafts: Sequence[Draft], request: Request) -> list[float]:
    """The generator's own score, raised for drafts that agree with the others and keep to the text.

    Beam search favours short drafts that leave out what makes a question specific, so words from the
    answer's sentence count for a draft, and words from outside the passage count against it.
    """
    passage, sentence = content_words(request.passage), content_words(request.sentence or request.passage)
    wordings = [frozenset(words(draft.text)) for draft in drafts]
    ranks = []
    for draft, wording in zip(drafts, wordings, strict=True):
        content = content_words(draft.text)
        agreement = fmean(overlap(wording, other) for other in wordings)
        grounding = min(len(content & sentence), _ENOUGH_WORDS) - len(content - passage)
        ranks.append(draft.score + 0.5 * agreement + 0.05 * grounding)
    return ranks
