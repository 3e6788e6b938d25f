"""The finished part of a run, kept beside its output until the output is whole."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

import regex
from filelock import FileLock, Timeout

from ..errors import QGenError
from ..question import Question, Report
from ..reading.document import Document, Result

_FORMAT = 2  # its questions have more fields than those of format 1, which their defaults fill
_ENDING = ".resume"


class Journal:
    """A line of JSON for each document, in order. A line that a kill or a full disk cut short is dropped."""

    def __init__(self, path: Path, file: FileIO) -> None:
        self.path = path
        self._file = file
        self.done = 0
        end = 0
        with path.open("rb") as lines:
            for line in lines:
                if not _is_whole(line, self.done, path):
                    break
                self.done += 1
                end += len(line)
        file.truncate(end)

    def add(self, documents: Sequence[Document], results: Sequence[Result]) -> None:
        for document, result in zip(documents, results, strict=True):
            text = None if result.text == document.text else result.text
            row = {"format": _FORMAT, "place": self.done, **vars(result), "text": text}
            rest = memoryview(json.dumps(row).encode() + b"\n")
            while rest:
                rest = rest[self._file.write(rest) :]
            self.done += 1
        os.fsync(self._file.fileno())

    def results(self, documents: Iterable[Document]) -> Iterator[Result]:
        with self.path.open("rb") as lines:
            for document, row in zip(documents, map(json.loads, lines), strict=True):
                questions = list(map(Question.from_dict, row["questions"]))
                text = document.text if row["text"] is None else row["text"]
                report = Report.from_dict(row["report"])
                yield Result(document.id, questions, report, row["error"], text)


def _is_whole(line: bytes, place: int, path: Path) -> bool:
    try:
        row = json.loads(line)
        version, own_place = row["format"], row["place"]
    except (ValueError, LookupError, TypeError):
        return False
    if version not in range(1, _FORMAT + 1):
        raise QGenError(f"{path} is from a later spacy-qgen. Upgrade, or delete it to start again.")
    return line.endswith(b"\n") and own_place == place


@contextmanager
def open_journal(output: Path, digest: str) -> Iterator[Journal]:
    """That of the run with this digest. It is deleted when the block ends well, or if it holds nothing."""
    stem = _stem(output)
    path = stem.with_name(f"{stem.name}.{digest}{_ENDING}")
    if output.is_dir() and not path.exists():  # it may be a volume, and the only place that can be written
        path = output / path.name
    with _locked(path, output), FileIO(path, "a") as file:
        journal = Journal(path, file)
        is_spent = False
        try:
            yield journal
            is_spent = True
        finally:
            if is_spent or not journal.done:
                file.close()
                path.unlink()


def other_journals(output: Path, own: Path) -> list[Path]:
    """Of runs to the same output with other settings or input."""
    stem = _stem(output)
    name = regex.compile(rf"{regex.escape(stem.name)}\.[0-9a-f]{{16}}\{_ENDING}")
    return [path for path in sorted(own.parent.iterdir()) if name.fullmatch(path.name) and path != own]


def _stem(output: Path) -> Path:
    target = output.resolve()
    return target.with_name(f".{target.name[:50]}")  # hidden, so that a folder of input never takes it in


@contextmanager
def _locked(path: Path, output: Path) -> Iterator[None]:
    if not path.parent.is_dir():  # FileLock would make it
        raise QGenError(f"Cannot write {output}: No such file or directory.")
    lock = FileLock(f"{path}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise QGenError(f"The same command is already writing {output}.") from None
    except OSError as error:
        raise QGenError(f"Cannot write {output}: {error.strerror}.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()
