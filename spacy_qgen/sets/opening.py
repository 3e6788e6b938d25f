"""`spacy_qgen.read_set`: from a file to a `QuestionSet`."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import regex

from ..errors import QGenError
from ..exporting.jsonl import FORMAT
from ..exporting.listing import printable
from ..kinds.catalog import KINDS, kind_of
from ..models.hub import logger
from ..question import Evidence, Question, Report, question_id
from ..reading.document import Document, Id
from ..reading.rows import Row
from ..reading.set_questions import ALIASES, FIELDS, as_in_text, each_question, fields_of
from ..reading.sets import document_of, rows_of
from ..text.locate import find
from .question_set import Original, QuestionSet, SetDocument

_EVERY_ROW = ("id", "questions", "report", "error", "text", "format")
_SOME_ROWS = ("quiz_title", "quiz_places", "dropped_questions")
_OFFSETS = ("answer_start", "answer_end", "answer_index", "context_start", "context_end")
_VALUE = regex.compile(r"(?=.*\d)(?:[-+\d\s.,:/%$€£E]|\b\p{Lu}\p{Ll}{2}\b|[AP]M)+")  # a number, date or time


class _Part(NamedTuple):
    """A row, or a table's rows on one document."""

    document: SetDocument
    questions: Sequence[Question]
    places: Sequence[int] = ()
    dropped: Sequence[Question] = ()
    title: str | None = None


def read_set(path: str | os.PathLike[str], markdown: bool = False) -> QuestionSet:
    """The question set in a JSONL, JSON or CSV file. `markdown` says that its texts are Markdown."""
    rows, is_table = rows_of(os.fspath(path))
    parts = [_part(row, markdown and not is_table) for row in (map(_watched, rows) if is_table else rows)]
    return _set_of(list(_by_document(parts)) if is_table else parts)


def unique_id(question: Question, taken: Mapping[str | None, int]) -> str:
    name = question.id or question_id(question.text, question.answer or "")
    while name in taken:
        name = question_id(name, str(len(taken)))
    return name


def _watched(row: Row) -> Row:
    """A spreadsheet saves 1/2 as a date and 7.0 as 7, which only the context can show."""
    context, answer = row.fields["text"], row.fields["questions"][0]["answer"] or ""
    if context and _VALUE.fullmatch(answer) and not find(context, answer):
        problem = (
            f"The answer {answer!r} is not in its context. Check that the spreadsheet has not changed it."
        )
        logger.warning(row.error(problem))
    return row


def _part(row: Row, is_markdown: bool) -> _Part:
    given = row.fields
    if (document := document_of(row, is_markdown)).error:
        raise QGenError(document.error)
    try:
        if isinstance(version := given.get("format"), int) and version > FORMAT:
            raise QGenError(f"The row is in format {version}: upgrade spacy-qgen to read it.")
        read = partial(_question, is_ours="report" in given)
        questions = list(each_question(given.get("questions"), read))
        dropped = list(each_question(given.get("dropped_questions") or [], read))
        report = _report(given.get("report") or Report(len(questions), len(questions)))
    except QGenError as error:
        raise QGenError(row.error(error)) from None
    places, title, failure = map(given.get, ("quiz_places", "quiz_title", "error"))
    is_placed = isinstance(places, list) and all(isinstance(each, int) for each in places)
    known = {*_EVERY_ROW, *_SOME_ROWS, *document.layout()}
    extra = {name: value for name, value in given.items() if name.strip().lower() not in known}
    own = SetDocument(Original(replace(document, error=str(failure) if failure else None)), report, extra)
    return _Part(
        own, questions, sorted(places or ()) if is_placed else (), dropped, printable(title or "") or None
    )


def _question(given: Any, is_ours: bool) -> Question:
    """What we stored stays letter for letter. A field that is not ours is kept in `meta`."""
    own = fields_of(given, None if is_ours else KINDS, str if is_ours else as_in_text)
    own.setdefault("kind", kind_of(own["text"], own.get("answer", ""), own.get("choices", ())))
    if isinstance(given, dict):
        others = (name for name in given if name.strip().lower() not in {*FIELDS, *ALIASES})
        own["meta"] = {name: given[name] for name in others} | own.get("meta", {})
    try:
        if "answer_start" in own:  # as in SQuAD, it may come alone
            own.setdefault("answer_end", own["answer_start"] + len(own.get("answer", "")))
        question = Question.from_dict(own)
        spans = (each[edge] for each in (*question.evidence, *question.entities) for edge in ("start", "end"))
        if not all(type(each) is int for each in (*spans, *(own.get(name, 0) for name in _OFFSETS))):
            raise TypeError
        if not math.isfinite(question.score):
            raise TypeError
    except TypeError:
        raise QGenError(
            "Its offsets, score, entities or evidence are not as qgen writes them: mend or delete them."
        ) from None
    return question


def _report(given: Any) -> Report:
    try:
        report = Report.from_dict(given)
        texts = [text for each in report.coverage for text in (each.idea, each.source, *each.questions)]
        texts += (text for each in report.rejected for text in (each.draft, each.reason, each.detail))
        if not all(isinstance(each, str) for each in texts):
            raise TypeError
    except (TypeError, AttributeError, KeyError):
        raise QGenError('Its "report" is not as qgen writes it: mend or delete it.') from None
    return report


def _by_document(rows: Sequence[_Part]) -> Iterator[_Part]:
    """A table's document has as its text each context once."""
    groups: defaultdict[Id, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        groups[row.document.id].append(place)
    for name, places in groups.items():
        starts: dict[str, int] = {}
        questions: list[Question] = []
        length = 0
        for row in (rows[place] for place in places):
            if (context := row.document.text) and context not in starts:
                starts[context], length = length, length + len(context) + len("\n\n")
            questions += (_at(each, starts.get(context, 0), len(context)) for each in row.questions)
        original = Original(Document(name, "\n\n".join(starts)))
        yield _Part(SetDocument(original, Report(len(places), len(places))), questions, places)


def _at(question: Question, start: int, length: int) -> Question:
    evidence = tuple(Evidence(start + each.start, start + each.end) for each in question.evidence)
    return replace(question, context_start=start, context_end=start + length, evidence=evidence)


def _set_of(parts: Sequence[_Part]) -> QuestionSet:
    homes: dict[str | None, int] = {}
    documents: list[SetDocument] = []
    placed: list[tuple[int, Question]] = []
    dropped: list[Question] = []
    last = 0
    for home, part in enumerate(parts):
        named = list(_named([*part.questions, *part.dropped], home, homes))
        dropped += named[len(part.questions) :]
        for at, question in enumerate(named[: len(part.questions)]):
            # One that was added by hand has no place, and follows the one before it.
            last = part.places[at] if at < len(part.places) else last
            placed.append((last, question))
        documents.append(_with_ids(part, named))
    questions = [question for _, question in sorted(placed, key=lambda pair: pair[0])]
    return QuestionSet(documents, questions, homes, dropped, parts[0].title)


def _named(questions: Iterable[Question], home: int, homes: dict[str | None, int]) -> Iterator[Question]:
    """Each with an id of its own, which is entered in `homes`."""
    for question in questions:
        homes[name := unique_id(question, homes)] = home
        yield question if name == question.id else replace(question, id=name)


def _with_ids(part: _Part, named: Sequence[Question]) -> SetDocument:
    """Its coverage follows the questions that had to be renamed."""
    pairs = list(zip([*part.questions, *part.dropped], named, strict=True))
    names = {old.id: str(new.id) for old, new in reversed(pairs)}
    report = part.document.report
    coverage = tuple(
        replace(each, questions=tuple(names.get(name, name) for name in each.questions))
        for each in report.coverage
    )
    return replace(part.document, report=replace(report, coverage=coverage))
