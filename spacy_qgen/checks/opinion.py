"""The tuned model as the critic of its own questions, each beside the sentences that it was written on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from ..ask.records import Item, Task, Verdict
from ..delex.masking import Masking
from ..delex.placeholders import Mention
from ..models.seq2seq.tuned import Opinion, Pair, Tuned
from ..question import Rejection
from ..text.compare import seams
from ..text.passages import Passage, Span
from ..text.windows import window_of
from .fitted import TUNED_ACCEPTED

_LEAST_RIGHT = 0.7  # nearly half of the drafts just below it are wrong, and few are good
_LEAST_SCORE = 0.05


@dataclass(frozen=True)
class OwnCritic:
    model: Tuned
    device: str
    aim = 0.4  # about two in five drafts reach it

    def __call__(self, items: Sequence[Item]) -> Iterator[Verdict]:
        """A supplied answer cannot be exchanged, so doubt only lowers the score of its question."""
        for item in self.heard(items):
            yield item if item.task.is_supplied or "right" not in item.signals else _verdict(item)

    def heard(self, items: Sequence[Item]) -> list[Item]:
        """With the model's opinion, which is asked once, and the score that follows from it."""
        trials = [self._trial(item) for item in items if _is_unheard(item)]
        opinions = iter(self.model.judge(trials, self.device))
        return [_scored(item, next(opinions)) if _is_unheard(item) else item for item in items]

    def _trial(self, item: Item) -> str:
        window = window_of(item.task.source.outline, _place(item))
        trial = Pair(item.text, item.answer or "").trial(window.line.text)
        return Masking(trial, _hidden(trial, item.task, window), self.model).edited.text


def _verdict(item: Item) -> Verdict:
    if item.signals["right"] < _LEAST_RIGHT:
        detail = f"the text does not bear out the question with the answer {item.answer!r}"
        return Rejection(item.text, "unsupported", detail)
    return item if item.score >= _LEAST_SCORE else Rejection(item.text, "low_score", f"{item.score:.3f}")


def _hidden(trial: str, task: Task, window: Passage) -> list[tuple[Mention, str]]:
    """Wherever a trial has a name that the writer was not shown, with its label."""
    source, shown = task.source, (window, task.passage)
    labels = {entity.start: entity.label for each in shown for entity in each.entities}
    names = {
        " ".join(source.outline.text[start:end].split()): (tag, labels.get(start, ""))
        for start, end, tag in source.masked
        if any(each.shows(start, end) for each in shown)
    }
    found = regex.finditer(r"(?<!\w)\L<names>(?!\w)", trial, names=names) if names else ()
    return [(Mention(*each.span(), names[each[0]][0]), names[each[0]][1]) for each in found]


def _place(item: Item) -> Span:
    return item.answer_span or item.evidence[-1]


def _scored(item: Item, opinion: Opinion) -> Item:
    # Of two drafts that are as likely, the one that only swaps a word for "what" is more often stilted.
    closeness = 1 / (2 + seams(item.text, item.task.source.outline.line(*_place(item))))
    signals = {**item.signals, **opinion._asdict(), "closeness": closeness}
    return replace(item, score=TUNED_ACCEPTED.chance(signals), signals=signals)


def _is_unheard(item: Item) -> bool:
    return bool(item.answer) and not item.task.kind.is_quoted and "right" not in item.signals
