"""The search for one document's questions. It holds all that changes while the loop runs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from ..question import Evidence, Question, Rejection, Report, question_id
from ..text.claims import Claim
from ..text.compare import wording
from .records import Deferral, Dismissal, Item, Outcome, Plan, Source, Task, Verdict

_CHOICE = 1.5  # items in reserve for each that is requested, which are enough to choose from


@dataclass
class _Progress:
    missing: int
    drafts: Sequence[Item] = ()
    deferred: Sequence[Item] = ()
    is_dismissed: bool = False


class Search:
    def __init__(self, source: Source, plan: Plan) -> None:
        self.requested = plan.requested
        self._source = source
        self._plan = plan
        self._patience = 2 * plan.requested  # how many tasks' drafts may yet be deferred
        self._round: dict[Task, _Progress] = {}
        self._kept: list[Item] = []
        self._reserve: list[Item] = []  # they passed every check, but fall short of their aim or echo another
        self._rejected = list(plan.refused)
        self._wordings: set[tuple[str, ...]] = set()
        self._claims: list[Claim] = []
        self._quoted: set[tuple[int, int]] = set()  # sentences that are stems, and so would give a key away
        self._answers: Counter[str | None] = Counter()

    @property
    def returned(self) -> int:
        return len(self._kept)

    def next_tasks(self) -> list[Task]:
        """Starts a round. There are no tasks when the search is over."""
        last = [
            Outcome(task, own.missing, (*task.tried, *(draft.text for draft in own.drafts)), own.deferred)
            for task, own in self._round.items()
        ]
        if len(self._reserve) >= _CHOICE * self.requested:
            self._draw_on_reserve()
        self._round = {task: _Progress(task.count) for task in self._plan.next_tasks(last, self._kept)}
        if not self._round:
            self._draw_on_reserve()
        return list(self._round)

    def wants(self, task: Task) -> bool:
        return self._round[task].missing > 0 and not self._round[task].is_dismissed

    def repeats(self, item: Item) -> bool:
        """Whether the document already has this question."""
        # The user who supplies three answers from one sentence wants three questions on one fact.
        same_fact = any(map(_claim(item).repeats, self._claims)) or self._quoted & set(item.evidence)
        return bool(same_fact and not item.task.is_supplied) or wording(item.text) in self._wordings

    def may_defer(self, item: Item) -> bool:
        return self._patience > 0 and item.score < item.task.bar

    def note(self, task: Task, drafts: Sequence[Item]) -> None:
        """So that a later try can avoid them, or take them up again."""
        self._round[task].drafts = tuple(drafts)

    def reject(self, task: Task, rejection: Rejection) -> None:
        progress = self._round[task]
        progress.is_dismissed |= isinstance(rejection, Dismissal)
        if isinstance(rejection, Deferral):
            progress.deferred = list(dropwhile(lambda draft: draft.text != rejection.draft, progress.drafts))
            self._patience -= 1
        else:
            self._rejected.append(rejection)

    def keep(self, item: Item) -> None:
        if item.task.aim and (item.score < item.task.aim or self._echoes(item)):
            self._reserve.append(item)
        elif self._add(item):
            self._round[item.task].missing -= 1

    def _echoes(self, item: Item) -> bool:
        return any(map(_claim(item).echoes, self._claims))

    def _draw_on_reserve(self) -> None:
        """The best items, of the kind that the document has least."""
        while self._reserve and self.returned < self.requested:
            kinds = Counter(item.task.kind for item in self._kept)
            best = min(
                self._reserve, key=lambda item: (kinds[item.task.kind], self._echoes(item), -item.score)
            )
            self._reserve.remove(best)
            self._add(best)

    def _add(self, item: Item) -> bool:
        """Unless another item has taken its place since it was checked."""
        item = min(item.variants, key=lambda variant: self._answers[variant.answer], default=item)
        if self.repeats(item):
            self._rejected.append(Rejection(item.text, "duplicate"))
            return False
        self._kept.append(item)
        self._wordings.add(wording(item.text))
        self._claims.append(_claim(item))
        self._quoted.update(item.evidence if item.task.kind.is_quoted else ())
        self._answers[item.answer] += 1
        return True

    def result(self) -> tuple[list[Question], Report]:
        """The questions, in the order of the supplied answers or else of the text, and the report."""
        reason = self._reason() if self.returned < self.requested else None
        report = Report(self.requested, self.returned, reason, tuple(self._rejected))
        return [_question(item) for item in sorted(self._kept, key=_place)], report

    def _reason(self) -> str:
        if not self._source.outline.sentences:
            return " ".join(["The text is empty.", *self._plan.notes])
        notes = [*self._plan.notes, *self._plan.explain(bool(self._kept), bool(self._rejected))]
        if counts := Counter(each.reason for each in self._rejected[len(self._plan.refused) :]):
            listed = ", ".join(f"{count} {reason}" for reason, count in counts.most_common())
            notes.append(f"Drafts rejected: {listed}.")
        return " ".join(notes)


Searches = Mapping[Source, Search]


def defer_weak(searches: Searches, items: Sequence[Item]) -> Iterator[Verdict]:
    """A step that lets a weak draft wait, since another target may give a better one."""
    for item in items:
        yield Deferral(item.text, "") if searches[item.task.source].may_defer(item) else item


def check_repeats(searches: Searches, items: Sequence[Item]) -> Iterator[Verdict]:
    """A step that spares the dear ones a question which `keep` would refuse."""
    for item in items:
        yield Rejection(item.text, "duplicate") if searches[item.task.source].repeats(item) else item


def _claim(item: Item) -> Claim:
    return Claim.of(item.text, item.task.answer or item.answer)


def _place(item: Item) -> tuple[int, int, tuple[tuple[int, int], ...]]:
    return item.task.answer_index or 0, item.task.target.start, () if item.task.is_supplied else item.evidence


def _question(item: Item) -> Question:
    task = item.task
    start, end = item.answer_span or (None, None)
    return Question(
        text=item.text,
        kind=task.kind.name,
        answer=item.answer,
        answer_start=start,
        answer_end=end,
        answer_index=task.answer_index,
        context_start=task.passage.start,
        context_end=task.passage.end,
        score=round(item.score, 3),
        entities=item.entities,
        choices=item.choices,
        meta=dict(item.meta),
        id=question_id(item.text, task.passage.line.text),
        evidence=tuple(Evidence(*span) for span in item.evidence),
        explanation=item.explanation,
        also_right=item.also_right,
    )
