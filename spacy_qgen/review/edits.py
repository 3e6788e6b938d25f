"""The changes to a set. Each takes a set and returns another."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from ..errors import QGenError
from ..kinds.catalog import KINDS, kind_of
from ..question import Evidence, Question, Rejection, Report
from ..reading.set_questions import as_in_text, fields_of
from ..sets.marks import marked, marks_of
from ..sets.opening import unique_id
from ..sets.question_set import QuestionSet
from ..text.compare import content_words
from ..text.passages import Span
from .reasons import NO_DRAFTS, why
from .store import ConflictError

WORDED = ("text", "kind", "answer", "choices", "explanation", "also_right")  # what a teacher edits


def digest(*values: object) -> str:
    return blake2b(ascii(values).encode(), digest_size=8).hexdigest()


def version_of(question: Question) -> str:
    """A check, or a change of place, leaves it as it is."""
    return digest(*(question[name] for name in WORDED))


def find(quiz: QuestionSet, name: str, version: str | None = None) -> Question:
    """The question, which must still be as the page saw it."""
    question = next((each for each in quiz.questions if each.id == name), None)
    if question is None:
        raise ConflictError("That question was dropped meanwhile, in another tab or in the file.")
    if version not in (None, version_of(question)):
        raise ConflictError("That question was changed meanwhile, in another tab or in the file.")
    return question


def put(quiz: QuestionSet, question: Question) -> QuestionSet:
    """In the place of the one with its id."""
    return replace(quiz, questions=[question if each.id == question.id else each for each in quiz.questions])


def accept(quiz: QuestionSet, name: str, version: str, is_accepted: bool) -> QuestionSet:
    return put(quiz, marked(find(quiz, name, version), accepted=is_accepted))


def drop(quiz: QuestionSet, name: str, version: str) -> QuestionSet:
    question = find(quiz, name, version)
    others = [each for each in quiz.questions if each is not question]
    return replace(quiz, questions=others, dropped=[question, *quiz.dropped])


def move(quiz: QuestionSet, name: str, before: str | None) -> QuestionSet:
    """To the end, where it goes `before` nothing."""
    if name == before:
        return quiz
    question = find(quiz, name)
    others = [each for each in quiz.questions if each is not question]
    others.insert(others.index(find(quiz, before)) if before else len(others), question)
    return replace(quiz, questions=others)


def edit(quiz: QuestionSet, name: str, version: str, given: Mapping[str, Any]) -> QuestionSet:
    old = find(quiz, name, version)
    new = replace(old, **_worded(given))
    if version_of(new) == version and not marks_of(old).warning:  # which another check may clear
        return quiz
    if new.answer != old.answer:
        new = replace(new, answer_start=None, answer_end=None)
    has_text = bool(quiz.document_of(old).text)
    # The checks are those of a quiz. They would fail keywords, and know nothing of a second passage.
    return put(quiz, marked(new, unchecked=has_text and "relevant" not in new.meta, warning="", rejected=""))


def write(quiz: QuestionSet, home: int | None, given: Mapping[str, Any], span: Span | None) -> QuestionSet:
    """A teacher's own question, perhaps on a `span` of the clean text."""
    question = Question(**_worded(given))
    home = _closest(quiz, question) if home is None else home
    original = quiz.documents[home].original
    if span:
        placed = replace(question, context_start=span[0], context_end=span[1], evidence=(Evidence(*span),))
        question = original.clean.in_source(placed)
    return add(quiz, home, marked(question, unchecked=bool(original.document.text)))


def add(quiz: QuestionSet, home: int, question: Question, after: str | None = None) -> QuestionSet:
    """At the end, unless there is a question to go `after`. Its id may change."""
    question = replace(question, id=unique_id(question, quiz.homes))
    questions = list(quiz.questions)
    place = next((at for at, each in enumerate(questions, 1) if each.id == after), len(questions))
    questions.insert(place, question)
    return replace(quiz, questions=questions, homes={**quiz.homes, question.id: home})


def restore(quiz: QuestionSet, name: str) -> QuestionSet:
    """A dropped question by its id, or a rejected draft by its name."""
    for question in (each for each in quiz.dropped if each.id == name):
        others = [each for each in quiz.dropped if each is not question]
        return replace(quiz, questions=[*quiz.questions, question], dropped=others)
    for home, draft in (pair for own, pair in drafts_of(quiz).items() if own == name):
        report = quiz.documents[home].report
        rest = tuple(each for each in report.rejected if each.draft != draft.draft)
        kind = kind_of(draft.draft, draft.answer or "", draft.choices)
        question = Question(draft.draft, kind, draft.answer, choices=draft.choices)
        question = marked(question, unchecked=bool(quiz.documents[home].text), rejected=why(draft))
        return add(with_report(quiz, home, replace(report, rejected=rest)), home, question)
    raise ConflictError("That question is back already.")


def drafts_of(quiz: QuestionSet) -> dict[str, tuple[int, Rejection]]:
    """The rejected drafts that the set does not have as questions, by name, with their documents' places."""
    known = {each.text for each in (*quiz.questions, *quiz.dropped)}
    return {
        digest(home, draft.draft): (home, draft)
        for home, document in enumerate(quiz.documents)
        for draft in document.report.rejected
        if draft.draft.strip() and draft.draft not in known and draft.reason not in NO_DRAFTS
    }


def with_report(quiz: QuestionSet, home: int, report: Report) -> QuestionSet:
    documents = list(quiz.documents)
    documents[home] = replace(documents[home], report=report)
    return replace(quiz, documents=documents)


def with_rejected(quiz: QuestionSet, home: int, rejected: Iterable[Rejection]) -> QuestionSet:
    report = quiz.documents[home].report
    return with_report(quiz, home, replace(report, rejected=(*report.rejected, *rejected)))


def with_coverage(quiz: QuestionSet, home: int, name: str, ideas: Sequence[str]) -> QuestionSet:
    """The question of that id is on those ideas, and on no other."""
    report = quiz.documents[home].report
    coverage = tuple(
        replace(
            each, questions=(*(own for own in each.questions if own != name), *[name] * (each.idea in ideas))
        )
        for each in report.coverage
    )
    return with_report(quiz, home, replace(report, coverage=coverage))


def _closest(quiz: QuestionSet, question: Question) -> int:
    """The place of the document that has most of its words."""
    words = content_words(f"{question.text} {question.answer or ''}")
    texts = (each.text.casefold() for each in quiz.documents)
    shared = [sum(word in text for word in words) for text in texts]
    return shared.index(max(shared))


def _worded(given: Mapping[str, Any]) -> dict[str, Any]:
    if not str(given.get("text") or "").strip():
        raise QGenError("Write the question first.")
    own = Question.from_dict(fields_of({name: given.get(name) for name in WORDED}, KINDS, as_in_text))
    return {name: own[name] for name in WORDED}
