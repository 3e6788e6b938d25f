"""The plan for a writer that picks its own answers: the questions are shared among the main ideas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ..ask.records import Idea, Item, Kind, Outcome, Source, Task
from ..ask.settings import Settings
from ..ask.turns import turns
from ..lang.en.aids import ASKS_FOR_REASONS
from ..lang.en.reasons import styles_for
from ..protocols import Target
from ..question import Rejection
from ..text.compare import content_words, roots
from ..text.passages import Span
from .chosen import missing_topics, nothing_left
from .tasks import first_try, language_note

_VISITS = 2  # to one passage, for one idea and kind
_MOST_PER_TASK = 4
_MOST_TRIED = 4  # earlier drafts that a prompt lists
_AIM = 0.75
_CLUES = (10, 5)  # content words beside a blank: in a sentence that has the term in bold, and that defines it


class MainIdeas:
    refused: Sequence[Rejection] = ()

    def __init__(self, source: Source, ideas: Sequence[Idea], settings: Settings) -> None:
        self.requested = settings.n
        self.notes = missing_topics(ideas)
        self._source = source
        self._ideas = [idea for idea in ideas if idea.places]
        self._settings = settings
        self._budget = 2 * settings.n + 3  # questions, so that cost follows n and not the document's length
        self._past: list[Outcome] = []
        self._visits: Counter[tuple[Idea, Target, Kind]] = Counter()
        self._blanked: set[int] = set()  # sentences
        self._known_cues: dict[Target, dict[str, Span]] = {}

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        self._past += last
        taken, kinds = [item.task.kind for item in kept], list(self._settings.kinds)
        covered = Counter(idea for idea in self._ideas for item in kept if idea.covers(item))
        tasks: list[Task] = []
        while kinds and len(taken) < self.requested and self._budget > 0:
            kind = next(turns(kinds, taken))
            if task := self._new_task(kind, covered, [*(item.task for item in kept), *tasks], tasks):
                tasks.append(task)
            elif own := [
                each
                for each in tasks
                if each.kind == kind and not each.answer and each.count < _MOST_PER_TASK
            ]:
                fewest = min(own, key=lambda task: task.count)
                tasks[tasks.index(fewest)] = replace(fewest, count=fewest.count + 1)
            else:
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

    def _new_task(
        self, kind: Kind, covered: Counter[Idea], asked: Sequence[Task], pending: Sequence[Task]
    ) -> Task | None:
        """For the idea and passage that need a question most."""
        for idea, place in self._by_need(kind, covered, asked, pending):
            passage = self._source.outline.around(place.start, place.end, 0)
            if note := language_note(passage.line.text, self._settings):
                self.notes[note] = None
                self._visits[idea, place, kind] = _VISITS
            elif kind.is_quoted:
                if task := self._blank(kind, idea, place, asked):
                    return task
                self._visits[idea, place, kind] = _VISITS
            else:
                retry = self._visits[idea, place, kind]
                self._visits[idea, place, kind] += 1
                earlier = (each for each in self._past if _meet(each.task.target, place))
                tried = tuple(text for each in earlier if not each.task.kind.is_quoted for text in each.tried)
                task = Task(self._source, kind, place, passage, retry=retry, idea=idea, aim=self._aim)
                if kind.is_inferred and (cues := self._cues(place)):
                    style = min(cues, key=[each.style for each in asked].count)
                    task = replace(task, style=style, cue=cues[style])
                return replace(task, tried=tuple(dict.fromkeys(tried))[-_MOST_TRIED:])
        return None

    def _by_need(
        self, kind: Kind, covered: Counter[Idea], asked: Sequence[Task], pending: Sequence[Task]
    ) -> list[tuple[Idea, Target]]:
        """`asked` are the tasks of the kept questions, and those that are `pending` in this round."""
        failed = [each.task for each in self._past if each.missing]
        own, failures = (Counter(task.idea for task in tasks) for tasks in (asked, failed))
        parts = Counter(self._part(task.target) for task in asked)
        # The same prompt would get the same reply.
        busy = {(task.target, task.focus) for task in pending if task.kind == kind}
        needs = {}
        for idea in self._ideas:
            if idea.source == "heading":  # any question under it will do
                count = 3.0 * sum(_meet(task.target, place) for task in asked for place in idea.places)
            else:
                count = own[idea] * (3 if idea.source == "term" else 1) + 0.3 * (covered[idea] > own[idea])
            need = _weight(idea, kind) / (1 + count + 0.4 * failures[idea])
            is_due = idea.is_required and not own[idea] and failures[idea] < _VISITS
            for rank, place in enumerate(idea.places):
                if self._visits[idea, place, kind] < _VISITS and (place, idea.focus) not in busy:
                    crowd = sum(_meet(place, task.target) for task in (*asked, *failed))
                    # A term is asked where it is defined, however many others are defined there.
                    crowding = (crowd + 0.3 * parts[self._part(place)]) * (0.3 if idea.mentions else 1)
                    is_fit = not kind.is_inferred or bool(self._cues(place))
                    is_first = bool(idea.mentions) if kind.is_quoted else is_due
                    needs[idea, place] = is_fit, is_first, need / (1 + crowding) * 0.7**rank
        return sorted(needs, key=needs.__getitem__, reverse=True)

    def _cues(self, place: Target) -> dict[str, Span]:
        """A sentence for each style of deep question. Without one, a model makes a reason up."""
        if place not in self._known_cues:
            outline = self._source.outline
            spans = (
                span for span in outline.spans(place.start, place.end) if 0 in outline.asides[slice(*span)]
            )
            found = [(style, span) for span in spans for style in styles_for(outline.text[slice(*span)])]
            self._known_cues[place] = dict(sorted(dict(reversed(found)).items()))
        return self._known_cues[place]

    def _blank(self, kind: Kind, idea: Idea, place: Target, asked: Sequence[Task]) -> Task | None:
        """A sentence of the passage, with the idea's own term as its answer if it has one."""
        outline = self._source.outline
        for start, end in self._answers(idea, place):
            target, sentence = Target(start, end, 1.0), outline.sentence_at(start)
            if sentence not in self._blanked and (kind.suits is None or kind.suits(self._source, target)):
                self._blanked.add(sentence)
                task = first_try(self._source, kind, target, self._settings, outline.text[start:end])
                return replace(task, idea=idea, aim=self._aim)
        return None

    def _answers(self, idea: Idea, place: Target) -> Iterator[Span]:
        if idea.mentions:
            terms, outline = self._source.terms, self._source.outline
            for span in idea.mentions:
                rest = outline.line(*span).replace(outline.text[slice(*span)], "", 1)
                is_told = (
                    terms.definedness(*span) and len(content_words(rest)) >= _CLUES[bool(terms.cue(*span))]
                )
                if is_told and _meet(Target(*span, 1), place) and not roots(idea.name) <= roots(rest):
                    yield span
        else:
            yield from ((each.start, each.end) for each in self._spans if _meet(each, place))

    @cached_property
    def _spans(self) -> list[Target]:
        return sorted(self._source.spans(), key=lambda target: -target.score)

    @property
    def _aim(self) -> float:
        return _AIM if self._settings.critic else 0.0

    def _part(self, target: Target) -> int:
        """Of as many equal parts of the document as there are questions."""
        return target.start * self.requested // len(self._source.outline.text)


def _weight(idea: Idea, kind: Kind) -> float:
    """A term is best recalled or told from its siblings. A why or a how is best explained."""
    weight = 1.0 if idea.source == "topic" else idea.weight
    if kind.is_inferred:
        return weight * (0.6 if idea.mentions else 1)
    return weight * (0.8 if ASKS_FOR_REASONS.search(idea.name) else 1)


def _meet(first: Target, second: Target) -> bool:
    return first.start < second.end and second.start < first.end
