"""The step in which a second model answers each question from its passage, and must find the same span."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Item, Verdict
from ..ask.settings import Settings
from ..protocols import Reading
from ..question import Rejection
from ..text.compare import answer_match, content_words, overlap
from ..text.passages import Passage
from ..text.windows import window_of

MATCH = 0.5  # "Denver" against "Denver and Carolina" is not above it
_CONFIDENCE = 0.3


def check_reading(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    def is_read(item: Item) -> bool:
        return settings.reads(item.task.kind) and not (item.task.kind.is_inferred and item.task.is_supplied)

    pairs = [(item.text, _shown(item).line.text) for item in items if is_read(item)]
    readings = iter(settings.reader.read(pairs, settings.device) if pairs else ())
    for item in items:
        yield _judged(item, next(readings), settings.critic is not None) if is_read(item) else item


def _shown(item: Item) -> Passage:
    """A draft on one sentence is read in its window. The passage would cost twice, and tell no more."""
    if item.task.statements and item.answer_span:
        return window_of(item.task.source.outline, item.answer_span)
    return item.task.passage


def _judged(item: Item, reading: Reading, has_critic: bool) -> Verdict:
    answer = item.answer or ""
    if answer_match(reading.text, answer) <= MATCH:
        return Rejection(item.text, "other_answer" if reading.text else "unanswerable", reading.text)
    if has_critic:  # whose opinion tells more than the reader's confidence
        return item
    # Another target costs little, so a chosen one must also leave the reader in little doubt.
    if not item.task.is_supplied and reading.score < _CONFIDENCE:
        return Rejection(item.text, "ambiguous", reading.text)
    return replace(item, score=read_score(item.score, answer, reading))


def read_score(promise: float, answer: str, reading: Reading) -> float:
    match = overlap(content_words(reading.text), content_words(answer))
    return 0.55 * promise + match * (0.35 + 0.1 * reading.score)
