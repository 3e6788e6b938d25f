"""The output formats, and the choice among them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..errors import QGenError
from ..reading.document import Id, Result
from ..reading.parquet import check_installed
from ..reading.spool import Spool
from . import beir, handouts, parquet
from .anki import write_anki
from .csv import write_csv
from .gift import write_gift
from .grading import check_gradable
from .html import write_page
from .jsonl import write_jsonl
from .listing import printable, write_listing, write_quiz
from .moodle import write_moodle
from .output import Output
from .paper import PLAIN, Paper
from .qti import write_qti
from .ragas import write_ragas
from .squad import write_squad
from .triplets import write_triplets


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

    def save(self, results: Iterable[Result], output: Output, paper: Paper = PLAIN) -> None:
        self.check_paper(paper)
        with ExitStack() as stack:
            # All are seen before any is written, since a stream cannot be taken back.
            if (self.is_graded or self.needs_text) and not isinstance(results, Sequence):
                spool = stack.enter_context(Spool[Result]())
                spool.extend(results)
                results = spool
            if self.is_graded:
                check_gradable(results)
            if self.needs_text:
                _check_texts(results)
                self.check_ids(result.id for result in results if not result.error)
            streams = stack.enter_context(output.open())
            self.write(results, *streams, **({"paper": paper} if self.takes_paper else {}))


def _check_texts(results: Iterable[Result]) -> None:
    for result in results:
        if result.questions and not result.text:
            raise QGenError(
                f"The questions of {printable(result.id)} come without their text, which this format needs. "
                "Make them again from the document, or choose another format."
            )


def _printed(part: str, ending: str = ".html", endings: tuple[str, ...] = ()) -> Format:
    write = partial(handouts.write_part, part, ending)
    return Format(write, endings, is_for_people=True, is_graded=True, takes_paper=True, has_versions=True)


FORMATS = {
    "text": Format(write_listing, ("", ".txt"), is_for_people=True, has_report=True),
    "jsonl": Format(write_jsonl, (".jsonl", ".ndjson"), has_report=True, is_by_document=True),
    "parquet": Format(parquet.write_parquet, (".parquet",), has_report=True, is_by_document=True),
    "csv": Format(write_csv, (".csv",), is_for_people=True),
    "html": Format(write_page, (".html", ".htm"), is_for_people=True, is_by_document=True, takes_paper=True),
    "sheet": _printed("sheet", endings=(".docx",)),
    "key": _printed("key"),
    "handouts": Format(
        handouts.write_handouts, files=handouts.FILES, is_for_people=True, is_graded=True, takes_paper=True
    ),
    "moodle": Format(write_moodle, (".xml",), is_for_people=True, is_graded=True, takes_paper=True),
    "gift": Format(write_gift, (".gift",), is_for_people=True, is_graded=True, takes_paper=True),
    "qti": Format(write_qti, (".zip",), is_for_people=True, is_graded=True, takes_paper=True),
    "anki": Format(write_anki, is_for_people=True),
    "squad": Format(write_squad, (".json",), is_by_document=True, needs_text=True),
    "beir": Format(
        beir.write_beir, files=beir.FILES, check_ids=beir.check_ids, is_by_document=True, needs_text=True
    ),
    "ragas": Format(write_ragas, needs_text=True),
    "triplets": Format(write_triplets, is_by_document=True, needs_text=True),
}
_ENDINGS = {ending: name for name, each in FORMATS.items() for ending in each.endings}
QUIZ_LISTING = replace(FORMATS["text"], write=write_quiz)


def as_one_quiz(chosen: Format) -> Format:
    """The readable list then numbers its questions through all the documents."""
    return QUIZ_LISTING if chosen is FORMATS["text"] else chosen


def choose_format(name: str | None, output: Path | None) -> Format:
    ending = output.suffix.lower() if output else ""
    name = name or _ENDINGS.get(ending)
    if name is None:
        raise QGenError(
            f"The ending of {output} names no format: end it in one of {', '.join(filter(None, _ENDINGS))}, "
            "or name the format."
        )
    if name not in FORMATS:
        raise QGenError(f"Unknown format {name!r}: choose from {', '.join(FORMATS)}.")
    chosen = _printed(name, ending) if name in handouts.PARTS and ending == ".docx" else FORMATS[name]
    if name == "parquet":
        check_installed()
    if chosen.files and (output is None or output.is_file()):
        raise QGenError(f"The format {name} is several files: name a folder as the output.")
    return chosen
