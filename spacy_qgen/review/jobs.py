"""Slow work, done one job at a time while the page stays usable."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from ..errors import QGenError, first_line
from ..models.hub import logger

_KEPT = 20  # finished jobs, for a tab that looks late


class StoppedError(QGenError):
    """Raised inside a job that is no longer wanted."""


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[["Job"], None]
    about: str | None = None  # the question or idea that it is for
    is_chore: bool = False  # nobody asked for it, so it is shown only if it takes long
    number: int = field(default_factory=count(1).__next__)
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    note: str = ""  # what it is doing, or how it ended
    done: int = 0
    total: int = 0  # 0 where nothing can be counted
    question: str | None = None  # that it added
    is_stopped: bool = False
    started: float = field(default_factory=time.monotonic)

    def begin(self, note: str, total: int = 0) -> None:
        self.note, self.done, self.total = note, 0, total

    def advance(self, count: int) -> None:
        if self.is_stopped:
            raise StoppedError("It was stopped.")
        self.done += count


class Jobs:
    """One thread has the models. `chore` gives any job that goes before those that were asked for."""

    def __init__(self, chore: Callable[[], Job | None]) -> None:
        self._chore = chore
        self._jobs: list[Job] = []
        self._lock = threading.Lock()
        self._woken = threading.Event()
        self._is_closed = False
        self._thread = threading.Thread(target=self._serve, name="qgen review", daemon=True)
        self._thread.start()

    def all(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs if not job.is_stopped]

    def add(self, job: Job) -> None:
        """It takes the place of any like it that has failed."""
        with self._lock:
            for each in self._jobs:
                each.is_stopped |= each.state == "failed" and each.label == job.label
            old = [each for each in self._jobs if each.state == "done" or each.is_stopped][:-_KEPT]
            self._jobs = [*(each for each in self._jobs if each not in old), job]
        self.wake()

    def stop(self, number: int) -> None:
        """A running job ends at its next step. Any job is no longer listed."""
        for job in (each for each in self.all() if each.number == number):
            job.is_stopped = True

    def retry(self, number: int) -> None:
        for job in (each for each in self.all() if each.number == number and each.state == "failed"):
            self.add(Job(job.label, job.work, job.about))

    def wake(self) -> None:
        self._woken.set()

    def close(self, seconds: float) -> bool:
        """Whether the thread ended within that time. A model cannot be interrupted."""
        self._is_closed = True
        for job in self.all():
            job.is_stopped = True
        self.wake()
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _serve(self) -> None:
        while not self._is_closed:
            self._woken.clear()
            if (chore := self._chore()) and self._run_chore(chore):
                continue
            if job := next((each for each in self.all() if each.state == "waiting"), None):
                _run(job)
            else:
                self._woken.wait()

    def _run_chore(self, chore: Job) -> bool:
        """One that fails, as on a full disk, comes up again at the next waking."""
        with self._lock:
            self._jobs.insert(0, chore)
        _run(chore)
        with self._lock:
            self._jobs.remove(chore)
        return chore.state == "done"


class _Notes(logging.Handler):
    """The page would otherwise not say that a model is being downloaded."""

    def __init__(self, job: Job) -> None:
        super().__init__(logging.WARNING)
        self._job = job

    def emit(self, record: logging.LogRecord) -> None:
        self._job.note = record.getMessage()


def _run(job: Job) -> None:
    job.state, job.started = "running", time.monotonic()
    logger.addHandler(notes := _Notes(job))
    try:
        job.work(job)
    except Exception as error:  # the next job may well succeed
        job.state, job.note = "failed", cause_of(error)
    else:
        job.state = "done"
    finally:
        logger.removeHandler(notes)


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, QGenError) else f"{type(error).__name__}: {first_line(error)}"
