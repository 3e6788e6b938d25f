"""How commands speak on standard error: one line for each message or failure."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import QGenError
from ..exporting.listing import printable
from ..models.hub import logger

FAILED = 2  # the exit status when the command could not do its work at all
Force = Annotated[
    bool, typer.Option("--force", help="Let -o replace a file in an input folder that qgen did not write.")
]


def say(message: object) -> None:
    erase_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase_bar + printable(message), file=sys.stderr, flush=True)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(FAILED) from None
    except (QGenError, OSError, typer.TyperException) as error:
        say(f"Error: {error.format_message() if isinstance(error, typer.TyperException) else error}")
        raise typer.Exit(FAILED) from None


class OneLineErrors(TyperCommand):
    """A command whose faults, wrong options included, show neither a traceback nor its usage."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        handler = _Say()
        logger.addHandler(handler)
        try:
            with _one_line_errors():
                return super().invoke(ctx)
        finally:
            logger.removeHandler(handler)
