"""A question set in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import StringIO
from itertools import chain, groupby
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ..errors import QGenError
from ..exporting.formats import FORMATS, Format, as_one_quiz, choose_format
from ..exporting.grading import check_gradable
from ..exporting.output import Output, claim
from ..exporting.paper import Paper
from ..question import Question, Report
from ..reading.clean import CleanText
from ..reading.document import Document, Id, Result
from .marks import marks_of

_SET = FORMATS["jsonl"]


@dataclass(frozen=True)
class Original:
    """A document, which is cleaned at most once."""

    document: Document

    @cached_property
    def clean(self) -> CleanText:
        return CleanText(self.document)

    def shown(self, question: Question) -> Question:
        """As people get it: on the clean text. A set of format 1 may have no text."""
        return self.clean.in_clean(question) if self.document.text else question


@dataclass(frozen=True)
class SetDocument:
    """What a row of the set holds beside its questions."""

    original: Original = field(repr=False)
    report: Report
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)  # fields that are not ours

    @property
    def id(self) -> Id:
        return self.original.document.id

    @property
    def text(self) -> str:
        return self.original.document.text

    @property
    def error(self) -> str | None:
        return self.original.document.error


@dataclass(frozen=True)
class QuestionSet:
    """To edit it, use `dataclasses.replace` with other `questions` or another `title`."""

    documents: Sequence[SetDocument]
    questions: Sequence[Question]  # in the order of the quiz
    homes: Mapping[str | None, int] = field(repr=False)  # by a question's id: its document's place
    dropped: Sequence[Question] = ()
    title: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "questions", tuple(self.questions))
        if wrong := [each for each in self.questions if not isinstance(each, Question)]:
            raise QGenError(f"A set's questions must each be a Question, not {wrong[0]!r:.60}.")

    def document_of(self, question: Question) -> SetDocument:
        return self.documents[self.home_of(question)]

    def home_of(self, question: Question) -> int:
        """A question that is new belongs to the first document."""
        return self.homes.get(question.id, 0)

    def accepted(self) -> "QuestionSet":
        """With only the questions that were accepted in `qgen review`."""
        if not (own := [each for each in self.questions if marks_of(each).accepted]):
            raise QGenError("No question of the set has been accepted.")
        return replace(self, questions=own)

    def export(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        *,
        title: str | None = None,
        version: str | None = None,
        category: str | None = None,
    ) -> None:
        """Write the questions in a format that is named or follows the path's ending."""
        chosen = choose_format(format, Path(path))
        with claim(fspath(path), chosen.files) as output:
            self.write(chosen, output, Paper(title, version, category))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the set as JSONL, with whatever question still needs mending."""
        with claim(fspath(path)) as output, output.open() as (out,):
            out.write(self.as_jsonl())

    def as_jsonl(self) -> str:
        _SET.write(self._rows(self.title, _SET), out := StringIO())
        return out.getvalue()

    def write(self, chosen: Format, output: Output, paper: Paper) -> None:
        paper = replace(paper, title=paper.title or self.title)
        check_gradable(self._runs(_SET))  # numbered as in the quiz, whatever the format's order
        results = self._rows(paper.title, chosen) if chosen.is_by_document else self._runs(chosen)
        as_one_quiz(chosen).save(results, output, paper)

    def _rows(self, title: str | None, chosen: Format) -> Iterator[Result]:
        """One for each document. `quiz_places` says where its questions stand among those of the others."""
        places, dropped = defaultdict(list), defaultdict(list)
        for place, question in enumerate(self.questions):
            places[self.home_of(question)].append(place)
        for question in self.dropped:
            dropped[self.home_of(question)].append(question)
        homes = list(map(self.home_of, self.questions))
        is_mixed = homes != sorted(homes)
        for home, document in enumerate(self.documents):
            own = {
                "quiz_title": not home and title,
                "quiz_places": is_mixed and places[home],
                "dropped_questions": dropped[home],
            }
            extra = document.original.document.layout() | {name: each for name, each in own.items() if each}
            result = self._result(home, (self.questions[place] for place in places[home]), chosen)
            yield replace(result, extra={**document.extra, **extra})

    def _runs(self, chosen: Format) -> Iterator[Result]:
        """In the order of the quiz: one for each run of questions on one document."""
        asked = set(map(self.home_of, self.questions))
        unasked = ((home, ()) for home in range(len(self.documents)) if home not in asked)
        for home, questions in chain(groupby(self.questions, self.home_of), unasked):
            result = self._result(home, questions, chosen)
            # Why the first run was short says nothing of the quiz as it is now.
            yield replace(result, report=replace(result.report, reason=None)) if home in asked else result

    def _result(self, home: int, questions: Iterable[Question], chosen: Format) -> Result:
        document = self.documents[home]
        original, text = document.original, document.text
        if chosen.is_for_people:
            questions, text = map(original.shown, questions), original.clean.text
        elif text:
            questions = (_without_stale_offsets(each, original) for each in questions)
        own = list(questions)
        report = replace(document.report, returned=len(own))
        return Result(document.id, own, report, document.error, text, has_own_ids=self._has_distinct_ids)

    @cached_property
    def _has_distinct_ids(self) -> bool:
        """A question may have been copied in Python."""
        return len({each.id for each in self.questions}) == len(self.questions)


def _without_stale_offsets(question: Question, original: Original) -> Question:
    """Those of an answer that has been edited."""
    start, end = question.answer_start, question.answer_end
    if start is None or original.document.text[start:end] == question.answer:
        return question
    placed = original.clean.in_source(original.shown(question))
    start, end = (
        (placed.answer_start, placed.answer_end) if placed.answer == question.answer else (None, None)
    )
    return replace(question, answer_start=start, answer_end=end)
