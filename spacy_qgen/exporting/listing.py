"""The readable lists."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple, TextIO

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..question import Question, Rejection
from ..reading.document import Result
from .coverage import ideas_of
from .quiz_language import languages_of

_MISSED = 8  # ideas without a question that are named, since a book has hundreds


def printable(text: object) -> str:
    """On one line, and without control characters, which a terminal would obey and XML forbids."""
    return regex.sub(r"[\s\p{Cc}\p{Cs}\ufffe\uffff]+", " ", str(text)).strip()


def as_asked(question: Question, lang: LanguageRules) -> str:
    """A false statement must not pass for a fact where nothing else shows its kind."""
    return f"{lang.phrasebook.true_or_false} " * (question.kind == "true_false") + question.text


def answer_in(question: Question, lang: LanguageRules) -> str:
    """A statement's key is stored in English."""
    answer = question.answer or ""
    if question.kind != "true_false":
        return answer
    return answer.lower() if lang is ENGLISH else lang.phrasebook.word_for(answer.lower())


def title_of(results: Sequence[Result], lang: LanguageRules) -> str:
    """A file's name without its folders, which a handout should not show."""
    is_named = len(results) == 1 and isinstance(results[0].id, str) and results[0].id != "-"
    say = lang.phrasebook
    return (
        say.questions_on.format(printable(PurePath(str(results[0].id)).name)) if is_named else say.questions
    )


def write_listing(results: Iterable[Result], out: TextIO) -> None:
    """Each document by itself, as soon as it is done."""
    for place, result in enumerate(results):
        lines = [printable(result.id), *_questions(result, 1), *_shortfall(result)]
        lines += (f"  {line}" for line in _coverage([result]))
        _write(lines, out, is_first=not place)


def write_quiz(results: Iterable[Result], out: TextIO) -> None:
    """The documents as one quiz, numbered through."""
    results = list(results)
    blocks, number = [], 1
    for result in sorted(results, key=lambda each: not each.questions):
        if lines := [*_questions(result, number), *_shortfall(result)]:
            blocks.append([printable(result.id), *lines])
        number += len(result.questions)
    for place, lines in enumerate(filter(None, [*blocks, list(_coverage(results))])):
        _write(lines, out, is_first=not place)


def write_verdicts(results: Iterable[Result], out: TextIO) -> None:
    """What was kept of a question set, and why the rest was not."""
    counts, heading = Counts(), None
    for result in results:
        lines = list(_questions(result, counts.kept + 1))
        for each in result.report.rejected:
            lines += [f"  Rejected: {printable(each.draft)}", f"     Why: {_why(each)}"]
        if lines := [*lines, *(_shortfall(result) if result.error else ())]:
            before, heading = heading, printable(result.id)  # a table has many rows for one document
            _write([heading] * (heading != before) + lines, out, is_first=before in (None, heading))
        counts = counts.plus(result)
    _write([str(counts)], out, is_first=heading is None)


class Counts(NamedTuple):
    """The last line of a check."""

    kept: int = 0
    rejected: int = 0

    def plus(self, result: Result) -> "Counts":
        return Counts(self.kept + len(result.questions), self.rejected + len(result.report.rejected))

    def __str__(self) -> str:
        return f"Checked {sum(self):,} question(s): {self.kept:,} kept, {self.rejected:,} rejected."


def _why(rejection: Rejection) -> str:
    return printable(rejection.detail) or rejection.reason.replace("_", " ")


def _questions(result: Result, first: int) -> Iterator[str]:
    languages = languages_of(result)
    for number, (question, lang) in enumerate(zip(result.questions, languages, strict=True), first):
        page = f" (page {printable(question.meta['page'])})" if "page" in question.meta else ""
        yield f"{number:3}. {printable(as_asked(question, lang))}{page}"
        yield from (f"     {chr(97 + n)}. {printable(text)}" for n, text in enumerate(question.choices))
        if question.answer is not None:
            yield f"     Answer: {printable(answer_in(question, lang))}"
        if question.explanation:
            yield f"     Explanation: {printable(question.explanation)}"


def _shortfall(result: Result) -> Iterator[str]:
    report = result.report
    if result.error:
        yield f"  Error: {printable(result.error)}"
    elif report.reason:
        yield f"  {report.returned} of {report.requested} questions. {printable(report.reason)}"


def _coverage(results: Sequence[Result]) -> Iterator[str]:
    ideas = ideas_of(results)
    covered, missed = [each for each in ideas if each.numbers], [each for each in ideas if not each.numbers]
    if covered:
        yield "Covered:"
        yield from (f"  - {printable(each.text)} ({each.where})" for each in covered)
    if missed:
        shown = max(_MISSED, sum(each.is_topic for each in missed))
        yield "Not covered:"
        yield from (f"  - {printable(each.text)}" for each in missed[:shown])
        if missed[shown:]:
            yield f"  - and {len(missed) - shown:,} more"


def _write(lines: Iterable[str], out: TextIO, is_first: bool) -> None:
    out.write("\n" * (not is_first) + "\n".join(lines) + "\n")
    out.flush()
