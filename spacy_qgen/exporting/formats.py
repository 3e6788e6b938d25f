"""The output formats, and the choice among them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import QGenError
from ..reading.document import Id, Result
from ..reading.parquet import check_installed
from . import beir, parquet
from .anki import write_anki
from .csv import write_csv
from .gift import write_gift
from .html import write_page
from .jsonl import write_jsonl
from .listing import write_listing
from .moodle import write_moodle
from .output import Output
from .qti import write_qti
from .ragas import write_ragas
from .squad import write_squad


@dataclass(frozen=True)
class Format:
    write: Callable[..., None]  # takes the results, and a stream for each file
    endings: tuple[str, ...] = ()
    is_for_people: bool = False  # it gets the text without markup, where a program gets the user's own
    has_report: bool = False
    files: tuple[str, ...] = ()  # where the output is a folder, whose other files stay as they are
    check_ids: Callable[[Iterable[Id]], None] = lambda ids: None

    def save(self, results: Iterable[Result], output: Output) -> None:
        with output.open() as streams:
            self.write(results, *streams)


FORMATS = {
    "text": Format(write_listing, ("", ".txt"), is_for_people=True, has_report=True),
    "jsonl": Format(write_jsonl, (".jsonl", ".ndjson"), has_report=True),
    "parquet": Format(parquet.write_parquet, (".parquet",), has_report=True),
    "csv": Format(write_csv, (".csv",), is_for_people=True),
    "html": Format(write_page, (".html", ".htm"), is_for_people=True),
    "moodle": Format(write_moodle, (".xml",), is_for_people=True),
    "gift": Format(write_gift, (".gift",), is_for_people=True),
    "qti": Format(write_qti, (".zip",), is_for_people=True),
    "anki": Format(write_anki, is_for_people=True),
    "squad": Format(write_squad, (".json",)),
    "beir": Format(beir.write_beir, files=beir.FILES, check_ids=beir.check_ids),
    "ragas": Format(write_ragas),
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
