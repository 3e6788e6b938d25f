"""Where results go, and what they may replace."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import TextIO

from ..errors import QGenError
from ..reading.decoding import STDIN
from ..reading.earlier import has_record, is_recorded, record, set_names
from ..reading.finding import lies_in
from .locking import NAME_CHARS, BusyError, hidden_beside, locked, made, writing

Inputs = Iterable[str | Path | None]  # what a command reads: files, folders, and names that are neither


@dataclass(frozen=True)
class Output:
    """As `claim` holds it. With no path, it is standard output."""

    path: Path | None = None
    files: Sequence[Path] = ()
    among_input: Sequence[Path] = ()  # those of the files that lie in an input folder
    force: bool = False

    @property
    def is_stream(self) -> bool:
        return all(map(_is_stream, self.files))

    def check(self) -> None:
        for file in self.among_input:
            if file.is_file() and not self.force and not is_recorded(file):
                raise QGenError(
                    f"{file} is both input and output: it lies in an input folder, and there is no record "
                    "that qgen wrote it as it is now. Choose another output, or add --force to replace it."
                )

    @contextmanager
    def open(self) -> Iterator[list[TextIO]]:
        """A stream for each file. The files are replaced only once all of them are complete."""
        if self.path is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
            yield [sys.stdout]
            return
        partials = {file: _partial(file) for file in self.files if not _is_stream(file)}
        try:
            with ExitStack() as stack:
                streams = {file: stack.enter_context(_open(file, partials.get(file))) for file in self.files}
                yield list(streams.values())
                for file in partials:
                    streams[file].flush()
                    os.fsync(streams[file].fileno())
            self.check()  # again, since the user may have saved a file there during the run
            for file, partial in partials.items():
                if file in self.among_input or has_record(file):
                    record(file, partial)
                partial.replace(file.resolve())
        finally:
            for partial in partials.values():
                partial.unlink(missing_ok=True)


@contextmanager
def claim(
    name: str | None, parts: Sequence[str] = (), inputs: Inputs = (), force: bool = False
) -> Iterator[Output]:
    """The output of that name, for this run alone. With `parts`, it is a folder that gets those files.

    What would keep it from being written is an error here, before the work.
    """
    if name is None:
        yield Output()
        return
    path, sources = Path(name), list(filter(None, inputs))
    files = [path / part for part in parts] or [path]
    if not parts and os.path.basename(name) in ("", os.curdir):  # a Path drops the final slash
        raise QGenError(f"Cannot write {name}: that names a folder, and this output is one file.")
    with ExitStack() as stack:
        for folder in dict.fromkeys(file.parent for file in files if parts):
            stack.enter_context(made(folder))
        for file in files:
            if os.path.isdir(file):
                raise QGenError(f"Cannot write {file}: it is a folder.")
            if not _is_stream(file):
                check_apart(file, sources)
                stack.enter_context(locked(file))
                with writing(file):
                    _partial(file).touch()
                    _partial(file).unlink()  # and with it, what a killed run left
        folders = [Path(each) for each in sources if os.path.isdir(each)]
        output = Output(path, files, [f for f in files if any(lies_in(f, each) for each in folders)], force)
        output.check()
        yield output


@contextmanager
def claim_new_set(folder: Path, source: str, inputs: Sequence[str]) -> Iterator[Output]:
    """For the quiz on the file `source`: the first name that no file has, and no other run."""
    stem = Path(os.path.abspath(source)).stem.removesuffix(".quiz")[:NAME_CHARS].lstrip(".-") or "questions"
    for name in filterfalse(os.path.lexists, set_names(folder, stem)):
        with ExitStack() as stack:
            try:
                output = stack.enter_context(claim(str(name), (), inputs))
            except BusyError:
                continue
            if not os.path.lexists(name):  # the run that held it may have ended just now
                yield output
                return


@contextmanager
def open_output(name: str, inputs: Inputs, force: bool = False) -> Iterator[TextIO]:
    """Claim one file, and open it."""
    with claim(name, (), inputs, force) as output, output.open() as (out,):
        yield out


def check_apart(file: Path, inputs: Inputs) -> None:
    for each in filter(None, inputs):
        with suppress(OSError):  # one of the two is no file
            if os.path.samestat(file.stat(), os.stat(sys.stdin.fileno() if each == STDIN else each)):
                raise QGenError(f"{file} is both input and output: choose another output file.")


def _is_stream(file: Path) -> bool:
    """A pipe or a device, which cannot be replaced."""
    return os.path.exists(file) and not file.is_file()


def _partial(file: Path) -> Path:
    return hidden_beside(file, ".partial")


@contextmanager
def _open(file: Path, partial: Path | None) -> Iterator[TextIO]:
    with writing(file):
        out = (partial or file).open("w", encoding="utf-8", errors="backslashreplace", newline="\n")
    with out:
        if partial and file.exists():
            shutil.copymode(file, partial)
        yield out
