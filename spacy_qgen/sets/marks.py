"""What a review notes on a question. It stands in the question's `meta`, under "review"."""

from dataclasses import replace
from typing import NamedTuple

from ..question import Question


class Marks(NamedTuple):
    accepted: bool = False
    unchecked: bool = False  # it was edited, and no check has seen it since
    warning: str = ""  # of the last check
    rejected: str = ""  # why, for a draft that was brought back


def marks_of(question: Question) -> Marks:
    own = own if isinstance(own := question.meta.get("review"), dict) else {}
    warning, rejected = (str(own.get(name) or "") for name in ("warning", "rejected"))
    return Marks(bool(own.get("accepted")), bool(own.get("unchecked")), warning, rejected)


def marked(question: Question, **changes: bool | str) -> Question:
    marks = {name: value for name, value in (marks_of(question)._asdict() | changes).items() if value}
    meta = {name: value for name, value in question.meta.items() if name != "review"}
    return replace(question, meta=meta | ({"review": marks} if marks else {}))
