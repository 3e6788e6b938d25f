"""Whether a question can be graded as it stands."""

from collections.abc import Iterable

import regex

from ..errors import QGenError
from ..question import Question
from ..reading.document import Result
from ..text.marks import BLANK
from .listing import printable
from .quiz import items_of

_NAMED = 10  # faults in one message
_STEM_CHARS = 50


def fault_of(question: Question) -> str | None:
    """Why it cannot be graded. One with no options and no answer can be: it is an essay."""
    answer, options = printable(question.answer or ""), list(map(printable, question.choices))
    if not printable(question.text):
        return "The question has no text."
    if question.kind == "true_false":
        return None if answer.lower() in ("true", "false") else "Its answer must be true or false."
    if question.kind == "cloze" and not regex.search(r"_{3}", question.text):
        return f"It has no blank to fill in: mark one with {BLANK}."
    if question.kind == "cloze" and not answer:
        return "Its blank has no answer."
    if question.kind == "choice" or options:
        return _fault_of_options(options, answer)
    return None


def check_gradable(results: Iterable[Result]) -> None:
    faults = [
        f"Question {item.number} of {printable(item.result.id)}, “{_start(item.stem)}”: {fault}"
        for item in items_of(results)
        if (fault := fault_of(item.question))
    ]
    if faults:
        count = f"{len(faults):,} question{'s' * (len(faults) > 1)}"
        more = [f"And {len(faults) - _NAMED:,} more."] * (len(faults) > _NAMED)
        raise QGenError(" ".join([f"{count} cannot be graded:", *faults[:_NAMED], *more]))


def _fault_of_options(options: list[str], answer: str) -> str | None:
    if len(options) < 2:
        return "It needs at least two options."
    if not all(options):
        return "One of its options is empty."
    if not answer:
        return "None of its options is marked as right."
    if answer not in options:
        return f"Its answer, “{_start(answer)}”, is none of its options."
    if options.count(answer) > 1:
        return f"Its right option, “{_start(answer)}”, is there more than once."
    return None


def _start(text: str) -> str:
    return text if len(text) <= _STEM_CHARS else text[:_STEM_CHARS].rstrip() + "…"
