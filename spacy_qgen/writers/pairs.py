"""The writer around the tuned model, which picks its own answers wherever the plan gives it none."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..ask.records import Item, Task, Verdict, Writer
from ..delex.masking import Masking
from ..lang.en.questions import finish
from ..models.seq2seq.tuned import Order, Phrase, Tuned
from ..question import Rejection
from ..text.tokens import without_stop
from .seq2seq import masking_of

_SPARE = 2  # reading a passage costs more than these questions on it


@dataclass(frozen=True)
class PairWriter:
    model: Tuned
    for_answers: Writer
    device: str

    def write(self, tasks: Sequence[Task]) -> list[Sequence[Verdict]]:
        given = [task for task in tasks if task.answer]
        written = dict(zip(given, self.for_answers.write(given) if given else (), strict=True))
        maskings = {t: masking_of(t, t.passage, self.model, _topic(t)) for t in tasks if not t.answer}
        orders = [
            Order(masking.edited.text, task.count + _SPARE, task.kind.is_inferred, masking.free_answer or "")
            for task, masking in maskings.items()
        ]
        for task, pairs in zip(maskings, self.model.pairs(orders, self.device), strict=True):
            items = [_item(task, maskings[task], *pair) for pair in pairs]
            items.sort(key=lambda item: (item.misses_term, -item.score))
            written[task] = items or [Rejection("", "no_draft", "the generator wrote no question")]
        return [written[task] for task in tasks]


def _topic(task: Task) -> str | None:
    """A term that holds no masked name. For anything else, the model is only given the right passage."""
    mentions = task.idea.mentions if task.idea else ()
    is_masked = any(
        each.start < end and start < each.end for each in task.source.masked for start, end in mentions
    )
    return task.focus if mentions and not is_masked else None


def _item(task: Task, masking: Masking, question: Phrase, answer: Phrase) -> Item:
    return Item(
        task,
        finish(masking.restore(question.text)),
        without_stop(masking.restore(answer.text)) or None,
        score=question.likelihood * answer.likelihood,
    )
