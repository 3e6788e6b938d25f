"""The set under review: its file, and the steps that can be undone."""

import os
import threading
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..errors import QGenError
from ..exporting.locking import writing
from ..exporting.output import Output, claim_new_set
from ..sets.opening import read_set
from ..sets.question_set import QuestionSet

Change = Callable[[QuestionSet], QuestionSet]
_STEPS = 500
_ON_DISK = "the change on disk"
_serials = count(1)  # of all stores, since a page may go from one to the next


class ConflictError(QGenError):
    """The page asked for a change to something that it has not seen as it is now."""


class Step(NamedTuple):
    number: int
    label: str
    quiz: QuestionSet  # what taking the step back, or again, restores


class Snapshot(NamedTuple):
    serial: int  # it rises whenever any other field changes
    quiz: QuestionSet
    undo: Step | None
    redo: Step | None
    notice: str  # of what happened to the file


class Store:
    """A change is on disk before anyone hears of it. Any thread may call any method."""

    def __init__(self, output: Output, markdown: bool = False, first: QuestionSet | None = None) -> None:
        """With `first`, the file is new."""
        self._output, self._markdown = output, markdown
        self.path: Path = output.files[0]
        self._lock = threading.Lock()
        self._done: deque[Step] = deque(maxlen=_STEPS)
        self._undone: deque[Step] = deque()
        self._serial, self._notice, self._is_unreadable = next(_serials), "", False
        self._seen = self._on_disk()
        self._quiz = first or read_set(self.path, markdown)
        if first:
            self._save(first)

    def refresh(self) -> Snapshot:
        """Takes in any change to the file."""
        with self._lock:
            self._follow_file()
            undo, redo = (steps[-1] if steps else None for steps in (self._done, self._undone))
            return Snapshot(self._serial, self._quiz, undo, redo, self._notice)

    def change(self, change: Change, label: str | None = None) -> None:
        """With a `label`, it is a step that can be undone."""
        with self._lock:
            self._follow_file()
            before = self._quiz
            if (after := change(before)) is not before:
                self._save(after)
                if label:
                    self._add_step(label, before)

    def dismiss_notice(self) -> None:
        with self._lock:
            if not self._is_unreadable:
                self._notice = ""
                self._serial = next(_serials)

    def undo(self, number: int) -> None:
        self._travel(number, self._done, self._undone)

    def redo(self, number: int) -> None:
        self._travel(number, self._undone, self._done)

    def _travel(self, number: int, here: deque[Step], there: deque[Step]) -> None:
        with self._lock:
            self._follow_file()
            if not here or here[-1].number != number:
                raise ConflictError("The quiz has changed meanwhile, so nothing was done. Look at it first.")
            before = self._quiz
            notice = self._keep_aside(before) if here is self._done and here[-1].label == _ON_DISK else ""
            self._save(here[-1].quiz)
            there.append(here.pop()._replace(quiz=before))
            self._notice = notice

    def _keep_aside(self, quiz: QuestionSet) -> str:
        """Another program's work, which the next step would take out of reach of Redo."""
        with claim_new_set(self.path.parent, str(self.path), ()) as output, output.open() as (out,):
            out.write(quiz.as_jsonl())
        return f"The version from the disk is kept as {output.path}."

    def _add_step(self, label: str, before: QuestionSet) -> None:
        self._done.append(Step(self._serial, label, before))
        self._undone.clear()

    def _save(self, quiz: QuestionSet) -> None:
        if self._is_unreadable:
            raise ConflictError(self._notice)
        content = quiz.as_jsonl()
        with writing(self.path), self._output.open() as (out,):
            out.write(content)
            out.flush()
            os.fsync(out.fileno())  # the slow part comes before the last look at the file
            if self._on_disk() != self._seen:
                raise ConflictError(f"{self.path.name} was changed on disk just now. Try again.")
        if self._seen is None:
            self._notice = ""  # it said that the file was gone
        self._quiz, self._seen = quiz, content.encode()
        self._serial = next(_serials)

    def _follow_file(self) -> None:
        if (content := self._on_disk()) == self._seen:
            return
        self._seen, self._is_unreadable = content, False
        self._serial = next(_serials)
        if content is None:
            self._notice = f"{self.path.name} was moved or deleted. Your next change saves it again."
            return
        try:
            quiz = read_set(self.path, self._markdown)
        except Exception as error:  # whatever the cause, the file must not be overwritten
            self._is_unreadable = True
            self._notice = f"The file was changed on disk, and nothing is saved until it is mended. {error}"
            return
        self._add_step(_ON_DISK, self._quiz)
        self._quiz = quiz
        self._notice = f"{self.path.name} was changed on disk, and is shown as it is now. Undo can go back."

    def _on_disk(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
