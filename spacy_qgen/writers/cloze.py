"""The writer that needs no model: a sentence of the text, with its answer blanked."""

from collections.abc import Sequence

from ..ask.records import Item, Task, Verdict
from ..checks.score import promise
from ..kinds.cloze import BLANK, flaw_of, gap_of


class ClozeWriter:
    def write(self, tasks: Sequence[Task]) -> list[list[Verdict]]:
        return [[_item(task)] for task in tasks]


def _item(task: Task) -> Verdict:
    gap = gap_of(task.source.outline, task.target)
    stem, sentence = gap.filled(BLANK), task.passage.line.text
    score = promise(
        stem, task.target.score, sentence, sentence, task.lang
    )  # the target's stands in for a likelihood
    return flaw_of(gap) or Item(task, stem, task.answer, task.answer_span, score=score)
