"""What the page can ask for, by name. Each action takes the request's JSON."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ..errors import QGenError
from ..exporting.listing import printable
from ..pipeline.follow_up import Wish
from ..sets.question_set import QuestionSet
from ..text.passages import Span
from . import edits
from .session import Work
from .store import ConflictError
from .view import texts_version, title_of

T = TypeVar("T")


class Given:
    def __init__(self, fields: object) -> None:
        self._fields = fields if isinstance(fields, Mapping) else {}

    def need(self, name: str, kind: type[T]) -> T:
        if not isinstance(value := self._fields.get(name), kind):
            raise QGenError(f"The request needs {name!r}, as a {kind.__name__}.")
        return value

    def may(self, name: str, kind: type[T]) -> T | None:
        return None if self._fields.get(name) is None else self.need(name, kind)

    def question(self) -> dict[str, Any]:
        return {"name": self.need("id", str), "version": self.need("version", str)}

    def place(self, quiz: QuestionSet) -> tuple[int | None, Span | None]:
        """Perhaps a document, and perhaps a span of its clean text."""
        home, start, end = (self.may(name, int) for name in ("document", "start", "end"))
        if self.need("texts", str) != texts_version(quiz) or (home or 0) not in range(len(quiz.documents)):
            raise ConflictError("The text was changed on disk meanwhile.")
        if home is None or start is None or end is None:
            return home, None
        if not 0 <= start < end <= len(quiz.documents[home].original.clean.text):
            raise QGenError("Select some of the text first.")
        return home, (start, end)


def _accept(work: Work, given: Given) -> None:
    is_accepted = given.need("accepted", bool)
    change = partial(edits.accept, **given.question(), is_accepted=is_accepted)
    work.store.change(change, "accepting a question" if is_accepted else "unaccepting a question")


def _drop(work: Work, given: Given) -> None:
    work.store.change(partial(edits.drop, **given.question()), "dropping a question")


def _move(work: Work, given: Given) -> None:
    change = partial(edits.move, name=given.need("id", str), before=given.may("before", str))
    work.store.change(change, "moving a question")


def _edit(work: Work, given: Given) -> None:
    change = partial(edits.edit, **given.question(), given=given.need("question", dict))
    work.store.change(change, "editing a question")


def _write(work: Work, given: Given) -> None:
    def change(quiz: QuestionSet) -> QuestionSet:
        home, span = given.place(quiz)
        return edits.write(quiz, home, given.need("question", dict), span)

    work.store.change(change, "adding your question")


def _restore(work: Work, given: Given) -> None:
    work.store.change(partial(edits.restore, name=given.need("id", str)), "bringing a question back")


def _retitle(work: Work, given: Given) -> None:
    def change(quiz: QuestionSet) -> QuestionSet:
        if title_of(quiz) != given.need("seen", str):
            raise ConflictError("The title was changed meanwhile, so yours was not saved.")
        return replace(quiz, title=printable(given.need("title", str)) or None)

    work.store.change(change, "changing the title")


def _ask(work: Work, given: Given) -> None:
    home, span = given.place(work.store.refresh().quiz)
    work.assistant.ask(home, Wish(given.need("kind", str), given.may("idea", str), span))


ACTIONS: dict[str, Callable[[Work, Given], None]] = {
    "accept": _accept,
    "drop": _drop,
    "move": _move,
    "edit": _edit,
    "write": _write,
    "restore": _restore,
    "retitle": _retitle,
    "ask": _ask,
    "replace": lambda work, given: work.assistant.ask_anew(**given.question()),
    "undo": lambda work, given: work.store.undo(given.need("number", int)),
    "redo": lambda work, given: work.store.redo(given.need("number", int)),
    "dismiss": lambda work, given: work.store.dismiss_notice(),
    "stop": lambda work, given: work.assistant.jobs.stop(given.need("number", int)),
    "retry": lambda work, given: work.assistant.jobs.retry(given.need("number", int)),
}
