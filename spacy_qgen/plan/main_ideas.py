"""The plan for a writer that picks its own answers: the questions are shared among the main ideas."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ..ask.records import Idea, Item, Kind, Outcome, Source, Task
from ..ask.settings import Settings
from ..ask.turns import turns
from ..protocols import Target
from ..question import Rejection
from ..text.passages import Span
from ..text.windows import window_of
from .chosen import missing_topics, nothing_left
from .needs import Needs, meet
from .openings import Openings
from .tasks import first_try, language_note, language_notes

_VISITS = 2  # to one passage, for one idea and kind
_MOST_PER_TASK = 4
_STATEMENTS = (3, 2, 1, 1)  # that a generator drafts on for each question of a task. The best drafts are kept
_ROOM = 5  # sentences for each question. With more, a generator can pass over a weak draft
_MOST_TRIED = 4  # earlier drafts that a prompt lists


class MainIdeas:
    refused: Sequence[Rejection] = ()

    def __init__(
        self, source: Source, ideas: Sequence[Idea], settings: Settings, earlier: Sequence[Item] = ()
    ) -> None:
        """`earlier` are questions that the document has from before, which are not to be written again."""
        self.requested = settings.n
        self.notes = missing_topics(ideas) | language_notes(source, settings)
        self._source = source
        self._ideas = [idea for idea in ideas if idea.places]
        self._settings = settings
        self._openings = Openings(source)
        # Questions, so that cost follows n and not the document's length. Many answers find no distractors.
        is_chancy = settings.generator and any(kind.suits for kind in settings.kinds)
        self._budget = 4 * settings.n + 8 if is_chancy else 2 * settings.n + 3
        self._past = [Outcome(item.task, 0, (item.text,)) for item in earlier]
        self._visits: Counter[tuple[Idea, Target, Kind]] = Counter()
        self._drafted: set[tuple[Span, bool, str]] = set()
        self._failed: set[Target] = set()
        # The sentences in which an answer was chosen.
        self._answered = {source.outline.sentence_at(start) for item in earlier for start, _ in item.evidence}

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        self._past += last
        self._release_spare(last, kept)
        self._release_failed(last)
        taken, kinds = [item.task.kind for item in kept], list(self._settings.kinds)
        covered = Counter(idea for idea in self._ideas for item in kept if idea.covers(item))
        tasks: list[Task] = []
        while kinds and len(taken) < self.requested and self._budget > 0:
            kind = next(turns(kinds, taken))
            asked = [*(item.task for item in kept), *tasks]
            if task := self._new_task(kind, self._by_need(kind, covered, asked, tasks), asked):
                tasks.append(task)
            elif not self._ask_for_more(tasks, kind):
                kinds = [each for each in kinds if each != kind]
                continue
            taken.append(kind)
            self._budget -= 1
        # Tasks with one prompt are written together. Those that need no model go first, and show progress.
        return sorted(tasks, key=lambda task: (not task.kind.is_quoted, task.kind.is_inferred))

    def explain(self, has_kept: bool, has_rejected: bool) -> list[str]:
        if self._budget <= 0 and (has_kept or has_rejected):
            return ["The budget of passages is spent."]
        return nothing_left(has_kept, bool(self.notes))

    def _by_need(
        self, kind: Kind, covered: Counter[Idea], asked: Sequence[Task], pending: Sequence[Task]
    ) -> list[tuple[Idea, Target]]:
        failed = [each.task for each in self._past if each.missing]
        needs = Needs(asked, failed, covered, len(self._source.outline.text) / self.requested)
        busy = {(task.target, task.focus) for task in pending if task.kind == kind}  # one prompt, one reply
        ranks = {
            (idea, place): (
                not kind.is_inferred or bool(self._openings.cues(place)),
                bool(idea.mentions) if kind.is_quoted else needs.is_due(idea),
                needs.of(idea, rank, kind),
            )
            for idea in self._ideas
            for rank, place in enumerate(idea.places)
            if self._visits[idea, place, kind] < _VISITS and (place, idea.focus) not in busy
        }
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def _new_task(
        self, kind: Kind, places: Sequence[tuple[Idea, Target]], asked: Sequence[Task]
    ) -> Task | None:
        for idea, place in places:
            if note := language_note(
                self._source.outline.line(place.start, place.end), self._source, self._settings
            ):
                self.notes[note] = None
            elif (
                task := self._answer(kind, idea, place)
                if self._needs_answer(kind, idea, place)
                else self._open(kind, idea, place, asked)
            ):
                return replace(task, idea=idea, aim=self._aim(kind))
            self._visits[idea, place, kind] = _VISITS
        return None

    def _aim(self, kind: Kind) -> float:
        critic, is_roomy = self._settings.critic, len(self._source.outline.sentences) > _ROOM * self.requested
        if not critic or (self._settings.generator and (kind.suits or not is_roomy)):
            return 0.0
        return critic.aim * kind.reach

    def _needs_answer(self, kind: Kind, idea: Idea, place: Target) -> bool:
        # Without a model to guess distractors, an answer must be chosen that has peers in the text.
        if kind.is_quoted or (kind.suits and not self._settings.guesser):
            return True
        if self._settings.generator is None:
            return False
        # A generator would pick the same answers again, and it reads a table one row at a time.
        return not self._undrafted(kind, idea, place) or bool(self._source.outline.layout.cells(place.start))

    def _open(self, kind: Kind, idea: Idea, place: Target, asked: Sequence[Task]) -> Task:
        """A task whose writer picks the answer."""
        earlier = (each for each in self._past if meet(each.task.target, place) and not each.task.answer)
        tried = tuple(dict.fromkeys(text for each in earlier for text in each.tried))[-_MOST_TRIED:]
        passage = self._source.outline.around(place.start, place.end, 0)
        if self._settings.generator:
            return self._with_statements(Task(self._source, kind, place, passage, idea=idea))
        task = Task(self._source, kind, place, passage, retry=self._visits[idea, place, kind], tried=tried)
        self._visits[idea, place, kind] += 1
        if kind.is_inferred and (cues := self._openings.cues(place)):
            style = min(cues, key=[each.style for each in asked].count)
            return replace(task, style=style, cue=cues[style])
        return task

    def _answer(self, kind: Kind, idea: Idea, place: Target) -> Task | None:
        if kind.is_inferred:  # no span of the text is its answer
            return None
        outline = self._source.outline
        targets = self._openings.answers(idea, place)
        if self._settings.generator and idea.source == "topic":  # the text need not define it
            targets = chain(targets, self._openings.beside(idea, place))
        for target in (each for each in targets if each not in self._failed):
            sentence = outline.sentence_at(target.start)
            if sentence not in self._answered and (kind.suits is None or kind.suits(self._source, target)):
                self._answered.add(sentence)
                answer = outline.text[target.start : target.end]
                return first_try(self._source, kind, target, self._settings, answer)
        return None

    def _ask_for_more(self, tasks: list[Task], kind: Kind) -> bool:
        """Where no passage is left, adds a question to a task of the kind, if one has room."""
        own = [t for t in tasks if t.kind == kind and not t.answer and t.count < _MOST_PER_TASK]
        if own:
            fewest = min(own, key=lambda task: task.count)
            more = replace(fewest, count=fewest.count + 1)
            tasks[tasks.index(fewest)] = self._with_statements(more) if more.statements else more
        return bool(own)

    def _with_statements(self, task: Task) -> Task:
        assert task.idea
        outline = self._source.outline
        more = self._undrafted(task.kind, task.idea, task.target)[: _STATEMENTS[task.count - 1]]
        self._drafted.update(_order(span, task.kind, task.idea) for span in more)
        # The checks must get all that the generator is shown, or they would take a name there for invented.
        shown = {each for span in more for each in window_of(outline, span).sentences}
        passage = outline.of_sentences(sorted({*task.passage.sentences, *shown}))
        return replace(task, passage=passage, statements=(*task.statements, *more))

    def _undrafted(self, kind: Kind, idea: Idea, place: Target) -> list[Span]:
        spans = self._openings.statements(idea, place, kind.is_inferred)
        return [span for span in spans if _order(span, kind, idea) not in self._drafted]

    def _release_spare(self, last: Sequence[Outcome], kept: Sequence[Item]) -> None:
        """A task that got its questions may have left good drafts, which a later one can write again."""
        used = {span for item in kept for span in item.evidence}
        for task in (each.task for each in last if not each.missing):
            spare = (span for span in task.statements if span not in used)
            self._drafted -= {_order(span, task.kind, task.idea) for span in spare if task.idea}

    def _release_failed(self, last: Sequence[Outcome]) -> None:
        """Where an answer got no question or no distractors, a generator tries another of its sentence."""
        for task in (each.task for each in last if each.missing and self._settings.generator):
            if task.kind.suits:
                self._failed.add(task.target)
                self._answered.discard(self._source.outline.sentence_at(task.target.start))
                self._visits.clear()


def _order(sentence: Span, kind: Kind, idea: Idea) -> tuple[Span, bool, str]:
    """All that a generator's draft depends on."""
    return sentence, kind.is_inferred, idea.name if idea.mentions else ""
