"""The finished part of a run, kept beside its output until the output is whole."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

import regex

from ..errors import QGenError
from ..exporting.locking import NAME_CHARS, hidden_beside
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
            del row["extra"], row["has_own_ids"]  # neither comes of the work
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
                report, left_out = Report.from_dict(row["report"]), row.get("left_out", {})
                yield Result(document.id, questions, report, row["error"], text, left_out, document.layout())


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
    """That of the run with this digest. It is deleted when the block ends well, or if it holds nothing.

    The caller has claimed the output, so no other run has this journal open.
    """
    path = hidden_beside(output, f".{digest}{_ENDING}")
    if output.is_dir():  # it may be a volume, and the only place that can be written
        path = output / path.name
    for each in _journals(output):
        if each.name.endswith(f".{digest}{_ENDING}"):
            Path(f"{each}.lock").unlink(missing_ok=True)  # a killed run of format 1 left one
            if not path.exists():
                shutil.move(each, path)
    with FileIO(path, "a") as file:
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
    return [path for path in _journals(output) if path.name != own.name]


def _journals(output: Path) -> list[Path]:
    """Also where format 1 had them: under the start of a long name alone, and beside an output folder."""
    stem = hidden_beside(output, "")
    name = regex.compile(
        rf"\L<stems>\.[0-9a-f]{{16}}\{_ENDING}", stems={stem.name, stem.name[: 1 + NAME_CHARS]}
    )
    found = (path for folder in (stem.parent, output) for path in folder.glob(f".*{_ENDING}"))
    return sorted(path for path in found if name.fullmatch(path.name))
