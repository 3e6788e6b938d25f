"""The output formats, and the choice among them."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..errors import QGenError
from ..reading.document import Id, Result
from ..reading.parquet import check_installed
from ..reading.spool import Spool
from . import beir, parquet
from .anki import write_anki
from .csv import write_csv
from .gift import write_gift
from .grading import check_gradable
from .html import write_page
from .jsonl import write_jsonl
from .listing import printable, write_listing
from .moodle import write_moodle
from .output import Output
from .paper import Paper
from .qti import write_qti
from .ragas import write_ragas
from .squad import write_squad

_PLAIN = Paper()


@dataclass(frozen=True)
class Format:
    write: Callable[..., None]  # takes the results, and a stream for each file
    endings: tuple[str, ...] = ()
    is_for_people: bool = False  # it gets the text without markup, where a program gets the user's own
    has_report: bool = False
    files: tuple[str, ...] = ()  # where the output is a folder, whose other files stay as they are
    check_ids: Callable[[Iterable[Id]], None] = lambda ids: None
    is_by_document: bool = False  # a document may come only once. The others keep the order of the results
    is_graded: bool = False
    needs_text: bool = False
    takes_paper: bool = False  # `write` gets it as `paper`
    has_versions: bool = False

    def check_paper(self, paper: Paper) -> None:
        if paper.version and not self.has_versions:
            raise QGenError(
                "Only the formats sheet and key take a version. The format handouts writes both versions."
            )

    def save(self, results: Iterable[Result], output: Output, paper: Paper = _PLAIN) -> None:
        self.check_paper(paper)
        with ExitStack() as stack:
            if self.is_graded or self.needs_text:  # all are seen first, since a stream cannot be taken back
                spool = stack.enter_context(Spool[Result]())
                spool.extend(results)
                results = spool
            if self.is_graded:
                check_gradable(results)
            if self.needs_text:
                _check_texts(results)
            streams = stack.enter_context(output.open())
            self.write(results, *streams, **({"paper": paper} if self.takes_paper else {}))


def _check_texts(results: Iterable[Result]) -> None:
    for result in results:
        if result.questions and not result.text:
            raise QGenError(
                f"The questions of {printable(result.id)} come without their text, which this format needs. "
                "Make them again from the document, or choose another format."
            )


FORMATS = {
    "text": Format(write_listing, ("", ".txt"), is_for_people=True, has_report=True),
    "jsonl": Format(write_jsonl, (".jsonl", ".ndjson"), has_report=True, is_by_document=True),
    "parquet": Format(parquet.write_parquet, (".parquet",), has_report=True, is_by_document=True),
    "csv": Format(write_csv, (".csv",), is_for_people=True),
    "html": Format(write_page, (".html", ".htm"), is_for_people=True, is_by_document=True),
    "moodle": Format(write_moodle, (".xml",), is_for_people=True, is_graded=True),
    "gift": Format(write_gift, (".gift",), is_for_people=True, is_graded=True),
    "qti": Format(write_qti, (".zip",), is_for_people=True, is_graded=True),
    "anki": Format(write_anki, is_for_people=True),
    "squad": Format(write_squad, (".json",), is_by_document=True, needs_text=True),
    "beir": Format(
        beir.write_beir, files=beir.FILES, check_ids=beir.check_ids, is_by_document=True, needs_text=True
    ),
    "ragas": Format(write_ragas, needs_text=True),
}
_ENDINGS = {ending: name for name, each in FORMATS.items() for ending in each.endings}


def choose_format(name: str | None, output: Path | None) -> Format:
    name = name or _ENDINGS.get(output.suffix.lower() if output else "")
    if name is None:
        raise QGenError(
            f"The ending of {output} names no format: end it in one of {', '.join(filter(None, _ENDINGS))}, "
            "or name the format."
        )
    if name not in FORMATS:
        raise QGenError(f"Unknown format {name!r}: choose from {', '.join(FORMATS)}.")
    chosen = FORMATS[name]
    if name == "parquet":
        check_installed()
    if chosen.files and (output is None or output.is_file()):
        raise QGenError(f"The format {name} is several files: name a folder as the output.")
    return chosen
