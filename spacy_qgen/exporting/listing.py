"""The readable list."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import TextIO

import regex

from ..question import Question
from ..reading.document import Result


def printable(text: object) -> str:
    """On one line, and without control characters, which a terminal would obey and XML forbids."""
    return regex.sub(r"[\s\p{Cc}\p{Cs}\ufffe\uffff]+", " ", str(text)).strip()


def as_asked(question: Question) -> str:
    """A false statement must not pass for a fact where nothing else shows its kind."""
    return "True or false? " * (question.kind == "true_false") + question.text


def title_of(results: Sequence[Result]) -> str:
    """A file's name without its folders, which a handout should not show."""
    is_named = len(results) == 1 and isinstance(results[0].id, str) and results[0].id != "-"
    return f"Questions on {printable(PurePath(str(results[0].id)).name)}" if is_named else "Questions"


def write_listing(results: Iterable[Result], out: TextIO) -> None:
    for place, result in enumerate(results):
        lines = [printable(result.id)]
        for number, question in enumerate(result.questions, 1):
            page = f" (page {question.meta['page']})" if "page" in question.meta else ""
            lines.append(f"{number:3}. {printable(as_asked(question))}{page}")
            lines += (f"     {chr(97 + n)}. {printable(text)}" for n, text in enumerate(question.choices))
            if question.answer is not None:
                lines.append(f"     Answer: {printable(question.answer)}")
        report = result.report
        if result.error:
            lines.append(f"  Error: {printable(result.error)}")
        elif report.reason:
            lines.append(f"  {report.returned} of {report.requested} questions. {printable(report.reason)}")
        out.write("\n" * bool(place) + "\n".join(lines) + "\n")
        out.flush()
