"""The steps that `generate`, `quiz` and `check` share, before and after the run."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from typer import Exit

from ..corpus.order import Order
from ..errors import QGenError
from ..exporting.formats import Format, choose_format
from ..exporting.locking import writing
from ..exporting.output import Output, check_apart, claim
from ..pipeline.load import with_preset
from ..question import Report
from ..reading.document import CODE_BLOCKS, Document, Result
from ..reading.finding import find_files
from ..reading.left_out import left_out_lines
from ..reading.sources import read_documents
from ..reading.spool import Spool
from .console import say
from .options import AskingOptions, ModelOptions, Options, OutputOptions, WriterOptions


def format_of(options: OutputOptions) -> Format:
    name = options.output_name
    return choose_format(options.output_format, None if name is None else Path(name))


def order_of(options: WriterOptions, settings: dict[str, Any], is_for_people: bool) -> Order:
    settings = with_preset(options.preset, settings)
    entities, code = options.entities or "auto", options.code or ()
    return Order(settings, options.pipeline, entities, is_for_people, code, preset=options.preset)


@contextmanager
def claim_output(options: Options, chosen: Format, paths: Sequence[str]) -> Iterator[Output]:
    """Before any work, so that neither the output nor the transcript is refused after it."""
    inputs = [*paths, *options.parts()]
    with claim(options.output_name, chosen.files, inputs, options.force) as output:
        check_transcript(options, inputs, output.files)
        yield output


@contextmanager
def open_documents(
    options: AskingOptions, chosen: Format, output: Output
) -> Iterator[tuple[Spool[Document], list[str]]]:
    """With a line on each sort of file that was skipped."""
    files, skipped = find_files(options.paths, *output.files, *transcripts(options))
    with read_documents(files, options.input_format, options.markdown, options.pages) as documents:
        chosen.check_ids(document.id for document in documents if not document.error)
        yield documents, skipped


class Tally:
    """What there is to say once the results have gone by."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}
        self._left_out: Counter[str] = Counter()

    def watch(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.add(result)
            yield result

    def readable(self, documents: Iterable[Document]) -> Iterator[Document]:
        """For a run that has no result for each document. It keeps their code."""
        for document in documents:
            left_out = {
                name: count for name, count in document.left_out.items() if count and name != CODE_BLOCKS
            }
            self.add(Result(document.id, (), Report(0, 0), document.error, left_out=left_out))
            if not document.error:
                self._counts["read"] += 1
                yield document
        if self._counts["error"] and not self._counts["read"]:
            raise QGenError(f"No document could be read. The first: {self._first['error']}")

    def add(self, result: Result) -> None:
        self._left_out.update(result.left_out)
        if result.error or result.report.reason:
            fault = "error" if result.error else "shortfall"
            self._counts[fault] += 1
            self._first.setdefault(fault, result.error or f"{result.id}: {result.report.reason}")

    def say_shortfall(self) -> None:
        if count := self._counts["shortfall"]:
            first = self._first["shortfall"]
            say(f"{count} document(s) got fewer questions than requested. The first: {first}")

    def say_left_out(self, skipped: Iterable[str]) -> None:
        for line in (*left_out_lines(self._left_out), *skipped):
            say(line)

    def exit_on_errors(self, what: str = "document") -> None:
        if count := self._counts["error"]:
            say(f"Error: {count} {what}(s) could not be read. The first: {self._first['error']}")
            raise Exit(1)


def check_transcript(options: ModelOptions, inputs: list[str], outputs: Iterable[Path]) -> None:
    for each in transcripts(options):
        _check_transcript(each, inputs, outputs)


def transcripts(options: ModelOptions) -> list[Path]:
    return [Path(options.transcript).expanduser()] if options.transcript else []


def _check_transcript(file: Path, inputs: list[str], outputs: Iterable[Path]) -> None:
    """The chat model would open it only at its first prompt. It is added to, so --force does not apply."""
    if os.path.realpath(file) in map(os.path.realpath, outputs):
        raise QGenError(f"{file} is both transcript and output: choose another file for one.")
    check_apart(file, inputs)
    with writing(file), file.open("r+b") if file.exists() else TemporaryFile(dir=file.parent) as stream:
        start = stream.read(100).lstrip() if file.is_file() else b""
        if start and not start.startswith(b'{"format": 1, "model"'):
            raise QGenError(f"{file}: this is no transcript. Name another file.")
