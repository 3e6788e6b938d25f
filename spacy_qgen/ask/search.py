"""The search for one document's questions. It holds all that changes while the loop runs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, dropwhile, islice

from ..lang.catalog import language_mark
from ..question import Coverage, Evidence, Question, Rejection, Report, question_id
from .ledger import Ledger
from .records import Deferral, Dismissal, Idea, Item, Kind, Outcome, Plan, Source, Task, Verdict

_FAIR = 0.9  # of its aim. An item that scores less is kept only when nothing is left to try
_CHOOSY_ROUNDS = 2  # after these, a fair item will do


@dataclass
class _Progress:
    missing: int
    drafts: Sequence[Item] = ()
    deferred: Sequence[Item] = ()
    is_dismissed: bool = False


class Search:
    def __init__(
        self,
        source: Source,
        plan: Plan,
        ledger: Ledger,
        ideas: Sequence[Idea] = (),
        kinds: Sequence[Kind] = (),
    ) -> None:
        self.requested = plan.requested
        self._source = source
        self._plan = plan
        self._patience = 2 * plan.requested  # how many tasks' drafts may yet be deferred
        self._round: dict[Task, _Progress] = {}
        self._kept: list[Item] = []
        self._reserve: list[Item] = []  # they passed every check, but fall short of their aim or echo another
        self._rejected = list(plan.refused)
        self._ledger = ledger
        self._ideas = [idea for idea in ideas if idea.name]
        self._shares = Counter(islice(cycle(kinds), plan.requested))
        self._rounds = 0

    @property
    def returned(self) -> int:
        return len(self._kept)

    def next_tasks(self) -> list[Task]:
        """Starts a round. There are no tasks when the search is over."""
        last = [
            Outcome(task, own.missing, (*task.tried, *(draft.text for draft in own.drafts)), own.deferred)
            for task, own in self._round.items()
        ]
        if self._rounds >= _CHOOSY_ROUNDS:
            self._draw_on_reserve(fair_only=True)
        self._rounds += 1
        self._round = {task: _Progress(task.count) for task in self._plan.next_tasks(last, self._kept)}
        if not self._round:
            self._draw_on_reserve()
        return list(self._round)

    def wants(self, task: Task) -> bool:
        return self._round[task].missing > 0 and not self._round[task].is_dismissed

    def conflict(self, item: Item) -> Rejection | None:
        return self._ledger.conflict(item)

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

    def keep(self, task: Task, item: Item) -> None:
        """An item that a step has made into another kind leaves its task open."""
        if task.aim and (item.task.kind != task.kind or item.score < task.aim or self._ledger.echoes(item)):
            self._reserve.append(item)
        elif self._add(item):
            self._round[task].missing -= 1

    def _draw_on_reserve(self, fair_only: bool = False) -> None:
        while self._reserve and self.returned < self.requested:
            best = max(self._reserve, key=self._worth)
            if fair_only and not self._is_fair(best):
                return
            self._reserve.remove(best)
            self._add(best)

    def _worth(self, item: Item) -> tuple[bool, bool, bool, bool, float]:
        """First the fair ones, then what the user or the document asks for, then a kind that is lacking."""
        idea, kind = item.task.idea, item.task.kind
        is_wanted = idea and idea.is_required and not any(map(idea.covers, self._kept))
        is_lacking = sum(each.task.kind == kind for each in self._kept) < self._shares[kind]
        is_fair = self._is_fair(item)
        return is_fair, bool(is_wanted), is_fair and is_lacking, not self._ledger.echoes(item), item.score

    def _is_fair(self, item: Item) -> bool:
        return item.score >= _FAIR * item.task.aim and not self._ledger.echoes(item)

    def _add(self, item: Item) -> bool:
        """Unless another item has taken its place since it was checked."""
        item = self._ledger.rarest_form(item)
        if rejection := self._ledger.conflict(item):
            self._rejected.append(item.rejected(rejection))
            return False
        self._kept.append(item)
        self._ledger.add(item)
        return True

    def result(self) -> tuple[list[Question], Report]:
        """The questions, in the order of the supplied answers or else of the text, and the report."""
        reason = self._reason() if self.returned < self.requested else None
        pairs = [(item, question_of(item)) for item in sorted(self._kept, key=_place)]
        coverage = tuple(
            Coverage(idea.name, idea.source, tuple(str(own.id) for item, own in pairs if idea.covers(item)))
            for idea in self._ideas
        )
        report = Report(self.requested, self.returned, reason, tuple(self._rejected), coverage)
        return [question for _, question in pairs], report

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
        yield searches[item.task.source].conflict(item) or item


def _place(item: Item) -> tuple[int, int, tuple[tuple[int, int], ...]]:
    return item.task.answer_index or 0, item.task.target.start, () if item.task.is_supplied else item.evidence


def question_of(item: Item) -> Question:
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
        meta={**item.meta, **language_mark(item.lang)},
        id=question_id(item.text, task.passage.line.text),
        evidence=tuple(Evidence(*span) for span in item.evidence),
        explanation=item.explanation,
        also_right=item.also_right,
    )
