"""Where results go."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import QGenError


@contextmanager
def open_output(output: Path | None, tag: str | None = None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `output` only once it is complete.

    A `tag` names the unfinished file, so that a run that resumes takes over what a killed one left.
    """
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield sys.stdout
    elif output.exists() and not output.is_file():  # a pipe or a device cannot be replaced
        with _open(output, output) as out:
            yield out
    else:
        target = output.resolve()
        partial = target.with_name(f".{target.name}.{tag or os.getpid()}.partial")
        try:
            with _open(partial, output) as out:
                if target.exists():
                    shutil.copymode(target, partial)
                yield out
                out.flush()
                os.fsync(out.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _open(path: Path, shown: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n")
    except OSError as error:
        raise QGenError(f"Cannot write {shown}: {error.strerror}.") from error
