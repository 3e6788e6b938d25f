"""The files for a class: the sheet and its key, alone or as a folder with both versions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import TextIO

from ..reading.document import Result
from .paper import VERSIONS, Paper
from .printout import Printout, key_of, sheet_of
from .printout_html import write_html


def _write_word(printout: Printout, out: TextIO) -> None:
    from .printout_word import write_word  # here, so that no other format waits for python-docx

    write_word(printout, out)


PARTS: dict[str, Callable[[Sequence[Result], Paper], Printout]] = {"sheet": sheet_of, "key": key_of}
_LAYOUTS = {".html": write_html, ".docx": _write_word}
_ALL = list(product(PARTS, VERSIONS, _LAYOUTS))
FILES = tuple(f"{part}-{version}{ending}" for part, version, ending in _ALL)


def write_part(part: str, ending: str, results: Iterable[Result], out: TextIO, paper: Paper) -> None:
    _LAYOUTS[ending](PARTS[part](list(results), paper), out)


def write_handouts(results: Iterable[Result], *streams: TextIO, paper: Paper) -> None:
    results = list(results)
    for (part, version, ending), out in zip(_ALL, streams, strict=True):
        write_part(part, ending, results, out, replace(paper, version=version))
