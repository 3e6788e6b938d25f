"""A set as the page shows it. Offsets count the characters of the clean text."""

import time
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from ..exporting.grading import fault_of
from ..exporting.labels import labels_of
from ..exporting.listing import printable
from ..exporting.paper import Paper, title_for
from ..exporting.quiz import Item
from ..question import Question
from ..reading.document import Result
from ..sets.marks import marks_of
from ..sets.question_set import Original, QuestionSet, SetDocument
from ..text.blocks import after_marker, find_blocks
from .edits import WORDED, digest, drafts_of, version_of
from .jobs import Job
from .reasons import why
from .store import Snapshot, Step

Json = dict[str, Any]
_SOURCES = ("topic", "objective", "heading", "term")  # the order in which ideas matter
_TITLE_CHARS = 5000  # within which a title is looked for


class Cards:
    """The view of each question. An edit leaves most as they were, and working out 500 would be felt."""

    def __init__(self) -> None:
        self._known: dict[str | None, tuple[Question, Json]] = {}

    def of(self, quiz: QuestionSet, question: Question) -> Json:
        known = self._known.get(question.id)
        if known is None or known[0] is not question:
            known = self._known[question.id] = question, _question(quiz, question)
        return known[1]


def quiz_view(snapshot: Snapshot, cards: Cards) -> Json:
    quiz = snapshot.quiz
    return {
        "title": title_of(quiz),
        "texts": texts_version(quiz),
        "questions": [cards.of(quiz, each) for each in quiz.questions],
        "dropped": [cards.of(quiz, each) for each in quiz.dropped],
        "drafts": [
            {"id": name, "text": own.draft, "answer": own.answer, "choices": own.choices, "why": why(own)}
            for name, (_, own) in drafts_of(quiz).items()
        ],
        "ideas": _ideas(quiz),
        "undo": _step(snapshot.undo),
        "redo": _step(snapshot.redo),
        "notice": snapshot.notice,
    }


def title_of(quiz: QuestionSet) -> str:
    starts = (_result(each, each.original.clean.text[:_TITLE_CHARS]) for each in quiz.documents)
    return quiz.title or title_for(starts, Paper())


def texts_version(quiz: QuestionSet) -> str:
    return digest(*((each.id, hash(each.original.clean.text)) for each in quiz.documents))


def texts_view(quiz: QuestionSet) -> Json:
    documents = [
        {"name": printable(PurePath(str(each.id)).name), "blocks": list(_blocks(each.original))}
        for each in quiz.documents
    ]
    return {"version": texts_version(quiz), "documents": documents}


def jobs_view(jobs: Sequence[Job]) -> list[Json]:
    names = ("number", "label", "about", "state", "note", "done", "total", "question", "is_chore")
    return [
        {name: getattr(job, name) for name in names} | {"seconds": int(time.monotonic() - job.started)}
        for job in jobs
    ]


def _blocks(original: Original) -> Iterator[Json]:
    text = original.clean.text
    for block in find_blocks(text):
        is_numbered = text[block.start].isdigit()
        start = block.start if is_numbered else after_marker(text, block)
        kind = "numbered" if is_numbered and block.kind == "item" else block.kind
        yield {"kind": kind, "start": start, "text": text[start : block.end]}


def _question(quiz: QuestionSet, stored: Question) -> Json:
    document, marks = quiz.document_of(stored), marks_of(stored)
    question = document.original.shown(stored)
    item = Item(0, "", _result(document, document.original.clean.text), question)
    fault, labels = fault_of(question), labels_of(item)
    has_evidence = document.text and labels.relevant
    return {name: question[name] for name in WORDED} | {
        "id": question.id,
        "version": version_of(stored),
        "document": quiz.home_of(stored),
        "page": question.meta.get("page"),
        "evidence": [span for span in item.evidence if span[0] < span[1]] if has_evidence else [],
        "elsewhere": list(_elsewhere(quiz, stored)),
        "style": labels.style and labels.style.replace("_", "-"),
        "span": None if question.answer_start is None else (question.answer_start, question.answer_end),
        "is_essay": item.form == "essay",
        "accepted": marks.accepted,
        "unchecked": marks.unchecked,
        "warning": f"It cannot be graded. {fault}" if fault else marks.warning,
        "rejected": marks.rejected,
    }


def _elsewhere(quiz: QuestionSet, question: Question) -> Iterator[str]:
    """Its evidence in other rows, as a multi-hop query has."""
    for own in (each for each in question.evidence if each.document):
        for row in (each for each in quiz.documents if str(each.id) == own.document):
            yield f"“{printable(row.text[own.start : own.end])}” ({printable(PurePath(str(row.id)).name)})"


def _ideas(quiz: QuestionSet) -> list[Json]:
    """Each once, with the numbers of its questions."""
    numbers = {each.id: number for number, each in enumerate(quiz.questions, 1)}
    ideas: dict[str, Json] = {}
    for home, document in enumerate(quiz.documents):
        for each in document.report.coverage:
            new = {"name": each.idea, "source": each.source, "document": home, "numbers": []}
            idea = ideas.setdefault(each.idea.casefold(), new)
            idea["numbers"] = sorted({*idea["numbers"], *filter(None, map(numbers.get, each.questions))})
    return sorted(ideas.values(), key=lambda idea: (*_SOURCES, idea["source"]).index(idea["source"]))


def _step(step: Step | None) -> Json | None:
    return {"number": step.number, "label": step.label} if step else None


def _result(document: SetDocument, text: str) -> Result:
    return Result(document.id, (), document.report, document.error, text)
