"""Edits that take out what only a file's way of saving put into its text."""

import unicodedata
from collections.abc import Iterator

import regex

from .blocks import find_blocks, unwrap
from .edits import Edit, Edited

_NOISE = regex.compile(r"(?P<gone>\x1b\[[\d;]*m|[\x00\u00ad\u200b\ufeff]+)|\P{M}\p{M}+")


def denoise(text: str, start: int = 0, end: int | None = None) -> Iterator[Edit]:
    for match in _NOISE.finditer(text, start, end):
        yield Edit(*match.span(), "" if match["gone"] else unicodedata.normalize("NFC", match[0]))


def unwrap_blocks(text: str) -> Iterator[Edit]:
    """Each block on one line, with a blank line before the next."""
    position = 0
    for block in find_blocks(text):
        yield Edit(position, block.start, "\n\n" if position else "")
        yield from unwrap(text, block.start, block.end)
        position = block.end
    yield Edit(position, len(text), "")


def tidy(text: str, start: int, end: int) -> list[Edit]:
    """A span on one line, without invisible characters and with composed accents."""
    spaces = list(unwrap(text, start, end))
    noise = (edit for edit in denoise(text, start, end) if not text[edit.start].isspace())
    return [*spaces, *noise]


def tidied(text: str) -> str:
    return Edited(text, tidy(text, 0, len(text))).text
