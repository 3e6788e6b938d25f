"""A document's statements, as passages to ask about."""

from collections import Counter
from collections.abc import Sequence

from ..protocols import Target
from ..text.compare import roots
from ..text.passages import PASSAGE_CHARS, Outline
from ..text.sentences import Sentence
from ..text.tokens import count_words

_ENOUGH_CHARS = 400  # a passage this long ends with its paragraph
_SHORT_CHARS = 200
_LEAST_WORDS = 4


def stretches_of(outline: Outline) -> list[Target]:
    """A full one scores highest whose words recur elsewhere, and in the summary if there is one."""
    every = _runs(outline)
    runs = [run for run in every if not outline.aids.repeats(run[0].start)] or every
    texts = [" ".join(outline.text[each.start : each.end] for each in run) for run in runs]
    words = [roots(text, outline.lang) for text in texts]
    spread = Counter(word for own in words for word in own)
    summary = frozenset().union(
        *(roots(outline.text[slice(*span)], outline.lang) for span in outline.aids.summaries)
    )
    stretches = []
    for run, text, own in zip(runs, texts, words, strict=True):
        if count_words(text) >= _LEAST_WORDS:
            recurring = sum(min(spread[word] - 1, 3) for word in own) / max(3 * len(own), 1)
            centrality = (recurring + len(own & summary) / max(len(own), 1)) / 2 if summary else recurring
            fullness = min(len(text) / _ENOUGH_CHARS, 1)
            stretches.append(Target(run[0].start, run[-1].end, fullness * (1 + 2 * centrality) / 3))
    return stretches


def _runs(outline: Outline) -> list[list[Sentence]]:
    asides = outline.asides
    runs: list[list[Sentence]] = []
    for sentence in (each for each in outline.sentences if 0 in asides[each.start : each.end]):
        if runs and _goes_on(runs[-1], sentence):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    merged: list[list[Sentence]] = []
    for run in runs:
        # A paragraph's last sentence or two make no sense alone.
        if (
            merged
            and run[0].paragraph == merged[-1][-1].paragraph
            and run[-1].end - merged[-1][-1].end < _SHORT_CHARS
        ):
            merged[-1] += run
        else:
            merged.append(run)
    return merged


def _goes_on(run: Sequence[Sentence], sentence: Sentence) -> bool:
    first, last = run[0], run[-1]
    if sentence.section != last.section or sentence.end - first.start > PASSAGE_CHARS:
        return False
    is_near = sentence.start - last.end < _SHORT_CHARS
    return sentence.paragraph == last.paragraph or (is_near and last.end - first.start < _ENOUGH_CHARS)
