"""Edits that take out what only a file's way of saving put into its text."""

import unicodedata
from collections.abc import Callable, Container, Iterator
from functools import cache

import regex

from ..lang.base import LanguageRules
from ..lang.detect import language_of
from .blocks import find_blocks
from .edits import Edit, Edited
from .hyphens import across_lines, words_in

_NEAR_CHARS = 200
_NOISE = regex.compile(r"(?P<gone>\x1b\[[\d;]*m|[\x00\u00ad\u200b\ufeff]+)|\P{M}\p{M}+")
_ODD_SPACE = regex.compile(r"-(?<=(?P<head>\w+)-)[ \t]*[\r\n]\s*(?=(?P<tail>\w+))|\s{2,}|[^\S ]")


def unwrap(text: str, start: int, end: int, words: Callable[[], Container[str]] = set) -> Iterator[Edit]:
    """The edits that put a span on one line, with single spaces and whole words."""
    for space in _ODD_SPACE.finditer(text, start, end):
        if not space["head"]:
            yield Edit(*space.span(), " ")
        elif joint := across_lines(
            space["head"], space["tail"], words(), _language_near(text, space.start())
        ):
            yield Edit(space.start() + 1, space.end(), joint[1:])
        else:
            yield Edit(*space.span(), "")


def _language_near(text: str, offset: int) -> LanguageRules:
    """A text is cleaned before anything is known of it."""
    return language_of(text[max(offset - _NEAR_CHARS, 0) : offset + _NEAR_CHARS])


def denoise(text: str, start: int = 0, end: int | None = None) -> Iterator[Edit]:
    for match in _NOISE.finditer(text, start, end):
        yield Edit(*match.span(), "" if match["gone"] else unicodedata.normalize("NFC", match[0]))


def unwrap_blocks(text: str) -> Iterator[Edit]:
    """Each block on one line, with a blank line before the next. Only an item under another is indented."""
    position, words = 0, cache(lambda: words_in(text))
    for block in find_blocks(text):
        yield Edit(
            position, block.start, "\n\n" * bool(position) + "  " * block.depth * (block.kind == "item")
        )
        yield from unwrap(text, block.start, block.end, words)
        position = block.end
    yield Edit(position, len(text), "")


def tidy(text: str, start: int, end: int) -> list[Edit]:
    """A span on one line, without invisible characters and with composed accents."""
    spaces = list(unwrap(text, start, end))
    noise = (edit for edit in denoise(text, start, end) if not text[edit.start].isspace())
    return [*spaces, *noise]


def tidied(text: str) -> str:
    return Edited(text, tidy(text, 0, len(text))).text
