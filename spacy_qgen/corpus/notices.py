"""Bringing what a Ray worker says to the user, who does not see a worker's log."""

import sys
from collections.abc import Callable, Sequence
from logging.handlers import BufferingHandler
from typing import Generic, NamedTuple, TypeVar

from ..errors import QGenError
from ..models.hub import logger

T = TypeVar("T")


class Told(NamedTuple, Generic[T]):
    outcome: T | QGenError  # Ray would bury an error's one line in tracebacks
    notices: Sequence[str] = ()

    def passed_on(self, said: set[str]) -> T:
        """Each worker says the same, so what is in `said` is not said again."""
        for notice in (each for each in self.notices if each not in said):
            said.add(notice)
            logger.warning(notice)
        if isinstance(self.outcome, QGenError):
            raise self.outcome
        return self.outcome


def told(work: Callable[[], T]) -> Told[T]:
    logger.addHandler(notices := BufferingHandler(sys.maxsize))
    outcome: T | QGenError
    try:
        outcome = work()
    except QGenError as error:
        outcome = error
    finally:
        logger.removeHandler(notices)
    return Told(outcome, [each.getMessage() for each in notices.buffer])
