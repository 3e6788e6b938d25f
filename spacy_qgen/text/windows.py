"""What the tuned model is shown of a text: one sentence, and what tells who and what it speaks of."""

from ..lang.en.standalone import outside_reference
from .passages import Outline, Passage, Span

LEAD_CHARS = 300


def window_of(outline: Outline, span: Span, lead_chars: int | None = None) -> Passage:
    """A span's sentences, after a lead: the one before, their paragraph's first, and more while they fit.

    By default, only sentences with a word such as "he" get a lead. It costs time, and its words stray into
    the question.
    """
    if lead_chars is None:
        lead_chars = LEAD_CHARS if outside_reference(outline.line(*span)) else 0
    own = outline.spans(*span)
    before = [each for each in outline.around(*span).sentences if each < own[0]]
    lead: list[Span] = []
    for start, end in dict.fromkeys([*before[-1:], *before[:1], *reversed(before)]):
        if (lead_chars and not lead) or sum(b - a for a, b in lead) + end - start <= lead_chars:
            lead.append((start, end))
    opening = set(outline.leads(span[0])) & set(before)  # of a list. `structured` adds what is farther back
    return outline.structured(outline.of_sentences([*sorted({*lead, *opening}), *own]), span[0])
