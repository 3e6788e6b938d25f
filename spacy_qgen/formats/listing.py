"""The readable list."""

from collections.abc import Iterable
from typing import TextIO

import regex

from .document import Result


def printable(text: object) -> str:
    """On one line, and without control characters, which a terminal would obey."""
    return regex.sub(r"[\s\p{Cc}]+", " ", str(text)).strip()


def write_listing(results: Iterable[Result], out: TextIO) -> None:
    for place, result in enumerate(results):
        lines = [printable(result.id)]
        for number, question in enumerate(result.questions, 1):
            lines.append(f"{number:3}. {printable(question.text)}")
            if question.answer is not None:
                lines.append(f"     Answer: {printable(question.answer)}")
        report = result.report
        if result.error:
            lines.append(f"  Error: {printable(result.error)}")
        elif report.reason:
            lines.append(f"  {report.returned} of {report.requested} questions. {printable(report.reason)}")
        out.write("\n" * bool(place) + "\n".join(lines) + "\n")
        out.flush()
