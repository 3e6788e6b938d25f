"""Holding the place of an output from the start of a run, so that writing it cannot fail at the end."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISVTX

from filelock import FileLock, Timeout

from ..errors import QGenError

NAME_CHARS = 50  # of up to 4 bytes, which leaves room for an ending within the 255 that a name may have


class BusyError(QGenError):
    """Another run holds the output."""


def hidden_beside(output: Path, ending: str) -> Path:
    """A file that belongs to this output alone. It is hidden, so that a folder of input never takes it in."""
    target = output.resolve()
    name = target.name
    if len(name) > NAME_CHARS:
        name = name[:NAME_CHARS] + hashlib.sha256(os.fsencode(name)).hexdigest()[:8]
    return target.parent / f".{name}{ending}"


@contextmanager
def writing(output: Path) -> Iterator[None]:
    """Gives the system's errors the name that the user knows."""
    try:
        yield
    except OSError as error:
        raise QGenError(f"Cannot write {output}: {error.strerror}.") from error


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """Refuses a place that cannot be written, or that another run holds."""
    with writing(output):
        with suppress(FileNotFoundError):
            owner = output.stat().st_uid  # fails for too long a name, too
            folder = output.resolve().parent.stat()
            if folder.st_mode & S_ISVTX and os.geteuid() not in (0, owner, folder.st_uid):  # as in /tmp
                raise QGenError(f"Cannot write {output}: it belongs to another user.")
        path = hidden_beside(output, ".lock")
        path.parent.stat()  # FileLock would make a folder that is missing
        lock = FileLock(path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise BusyError(
                f"Another run is already writing {output}: wait for it, or choose another output."
            ) from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


@contextmanager
def made(folder: Path) -> Iterator[None]:
    """A folder that is new is removed again if nothing was put into it."""
    with writing(folder):
        if is_new := not folder.is_dir():
            folder.mkdir()
    try:
        yield
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
