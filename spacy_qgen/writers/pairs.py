"""The writer around the tuned model, which picks its own answers wherever the plan gives it none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp

from ..ask.records import Item, Task, Verdict, Writer
from ..checks.key import is_circular
from ..checks.opinion import OwnCritic
from ..checks.wording import flaw_of
from ..lang.en.questions import finish
from ..lang.en.standalone import outside_reference
from ..models.seq2seq.tuned import Brief, Pair, Tuned
from ..question import Rejection
from ..text.locate import find
from ..text.passages import Span
from ..text.tokens import without_stop
from ..text.windows import window_of
from .seq2seq import masking_of

_LIKELY = 0.8  # of a token, on average. Few drafts below it are good


@dataclass(frozen=True)
class PairWriter:
    model: Tuned
    for_answers: Writer
    device: str
    critic: OwnCritic | None  # it puts a task's drafts in order

    def write(self, tasks: Sequence[Task]) -> list[Sequence[Verdict]]:
        given = [task for task in tasks if task.answer]
        written = dict(zip(given, self.for_answers.write(given) if given else (), strict=True))
        drafts = list(self._drafts([_Statement(t, span, self.model) for t in tasks for span in t.statements]))
        # The others are not worth the critic's time, unless these fall short.
        hopeful = list(filter(_is_hopeful, drafts))
        others = sorted((each for each in drafts if not _is_hopeful(each)), key=_rank)
        ranked = sorted(self.critic.heard(hopeful) if self.critic else hopeful, key=_rank)
        for task in (task for task in tasks if not task.answer):
            own = [item for item in (*ranked, *others) if item.task is task]
            written[task] = own or [Rejection("", "no_draft", "the generator wrote no question")]
        return [written[task] for task in tasks]

    def _drafts(self, statements: Sequence["_Statement"]) -> Iterator[Item]:
        replies = self.model.pairs([each.brief for each in statements], self.device)
        for statement, own in zip(statements, replies, strict=True):
            yield from (statement.item(pair, exp(score)) for pair, score in own)


class _Statement:
    """One sentence's brief for the model, and the way back for its reply."""

    def __init__(self, task: Task, span: Span, model: Tuned) -> None:
        self._task, self._span = task, span
        window = window_of(task.source.outline, span)
        self._masking = masking_of(task, window, model, _topic(task))
        shown = self._masking.edited
        start, _ = shown.forward(*window.on_line(*span))
        topic = self._masking.free_answer or ""
        self.brief = Brief(shown.text[:start].strip(), shown.text[start:], task.kind.is_inferred, topic)

    def item(self, pair: Pair, likelihood: float) -> Item:
        question, answer = map(self._masking.restore, pair)
        return Item(
            self._task,
            finish(question),
            without_stop(answer) or None,
            evidence=(self._span,),
            score=likelihood,
            signals={"likelihood": likelihood},
        )


def _topic(task: Task) -> str | None:
    """A term that holds no masked name. For anything else, the model is only given the right sentence."""
    mentions = task.idea.mentions if task.idea else ()
    is_masked = any(
        each.start < end and start < each.end for each in task.source.masked for start, end in mentions
    )
    return task.focus if mentions and not is_masked else None


def _is_hopeful(item: Item) -> bool:
    """Whether it is likely, and the rules will let it pass."""
    key, passage = item.answer or "", item.task.passage.source
    is_flawed = flaw_of(item.text, key, passage, item.task.kind.is_inferred) or outside_reference(item.text)
    return (
        item.score >= _LIKELY and not (is_flawed or is_circular(item.text, key)) and bool(find(passage, key))
    )


def _rank(item: Item) -> tuple[bool, float]:
    return item.misses_term, -item.score
