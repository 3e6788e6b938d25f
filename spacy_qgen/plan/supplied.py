"""The plan for answers that the user supplied."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Item, Outcome, Source, Task
from ..ask.settings import Settings
from ..protocols import Target
from ..question import Rejection
from ..text.compare import holds
from ..text.locate import Answer, Found
from .tasks import first_try, language_note, next_try, takes_passages


class SuppliedAnswers:
    def __init__(self, source: Source, answers: Sequence[Answer], settings: Settings) -> None:
        self.requested = len(answers) * settings.per_answer
        self.notes: dict[str, None] = {}
        self._source = source
        self._settings = settings
        self._failed: list[Task] = []
        self._answers = list(map(self._where_defined, answers))
        planned = [
            each for index, answer in enumerate(self._answers) for each in self._planned(index, answer)
        ]
        self.refused: Sequence[Rejection] = [each for each in planned if isinstance(each, Rejection)]
        self._first = [each for each in planned if isinstance(each, Task)]

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        tasks, self._first = self._first, []
        for outcome in (each for each in last if each.missing):
            if task := next_try(outcome, self._settings):
                tasks.append(task)
            else:
                self._failed.append(outcome.task)
        return tasks

    def explain(self, has_kept: bool, has_rejected: bool) -> list[str]:
        in_order = sorted(self._failed, key=lambda task: task.answer_index or 0)
        failed = dict.fromkeys(repr(task.answer) for task in in_order)
        return [f"Too few drafts passed the checks for {', '.join(failed)}."] if failed else []

    def _where_defined(self, answer: Answer) -> Answer:
        """A bare term is asked where the text explains it. An offset stays where the user put it."""
        terms, text, is_bare = self._source.terms, self._source.outline.text, isinstance(answer, Found)
        for start, end in terms.mentions(answer["text"]) if is_bare else ():
            if terms.definedness(start, end) > 1 and text[start:end].lower() == answer["text"].lower():
                return Answer(text=text[start:end], start=start, end=end)
        return answer

    def _beside(self, start: int, own: str) -> tuple[str, ...]:
        """The other answers of its sentence, which a question on this one would easily give away."""
        first, last = self._source.outline.spans(start, start + 1)[0]
        near = (
            each["text"]
            for each in self._answers
            if each["start"] is not None and first <= each["start"] < last
        )
        return tuple(
            dict.fromkeys(
                text
                for text in near
                if not holds(own, text, self._source.outline.lang)
                and not holds(text, own, self._source.outline.lang)
            )
        )

    def _planned(self, index: int, answer: Answer) -> Iterator[Task | Rejection]:
        """The kinds take turns, from one answer to the next."""
        settings, outline, text = self._settings, self._source.outline, answer["text"]
        turns = range(index * settings.per_answer, (index + 1) * settings.per_answer)
        for kind, count in Counter(settings.kinds[turn % len(settings.kinds)] for turn in turns).items():
            start, end = answer["start"], answer["end"]
            is_free = start is None
            if is_free and kind.is_inferred and text.strip() and outline.sentences:
                start, end = outline.closest(text)
            if takes_passages(kind, settings):
                self.notes["This generator takes no answers: leave them out, or use another model."] = None
            elif start is None or end is None:
                self.notes[f"The answer {text!r} is not in the text."] = None
                yield Rejection(text, "answer_not_in_text")
            elif note := language_note(outline.around(start, end).line.text, self._source, settings):
                self.notes[note] = None
            else:
                task = first_try(self._source, kind, Target(start, end, 1.0), settings, text)
                secrets = () if settings.generator or is_free else self._beside(start, text)
                yield replace(task, answer_index=index, is_free=is_free, count=count, secrets=secrets)
