"""JSON Lines input."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import regex

from ..errors import QGenError
from .rows import MAX_ROW, TOO_LONG, Row, lines_of

# A bracket that its own line closes, with more rows below, is only a bad line.
_ARRAY = regex.compile(r"\s*\[(?![^\n]*\][ \t]*\n\s*[{\[])")
_INDENTED = regex.compile(r"\s*(?=\{[ \t]*\n)")
_GAP = regex.compile(r"[\s,]+")


def jsonl_rows(blocks: Iterable[str], source: str) -> Iterator[Row]:
    """Rows in an array, and indented rows, are read too. They are numbered in place of lines."""
    blocks = filter(None, blocks)
    text = next(blocks, "")
    if start := (array := _ARRAY.match(text)) or _INDENTED.match(text):
        yield from _spread_rows(text[start.end() :], blocks if array else chain(blocks, "]"), source)
        return
    for number, line in enumerate(lines_of(chain([text], blocks)), 1):
        if line is TOO_LONG:
            yield Row(source, number, problem=TOO_LONG)
        elif line.strip():
            try:
                yield _row(json.loads(line), source, number)
            except (ValueError, RecursionError) as error:
                yield Row(source, number, problem=_invalid(line, error))


def _spread_rows(text: str, blocks: Iterator[str], source: str) -> Iterator[Row]:
    """The rows up to the closing bracket, a few in memory at a time: a corpus may be one line."""
    decoder, at, number = json.JSONDecoder(), 0, 1
    while not text.startswith("]", at := gap.end() if (gap := _GAP.match(text, at)) else at):
        try:
            row, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:  # the row is not valid, or not all here yet
            text, at = text[at:], 0
            # Doubling the text keeps the time linear.
            if len(text) > MAX_ROW or not (more := "".join(islice(blocks, 1 + len(text) // 2**20))):
                problem = (
                    f"{TOO_LONG[:-1]}, or mend its JSON." if len(text) > MAX_ROW else _invalid(text, error)
                )
                raise QGenError(f"{source}: row {number}: {problem}") from None
            text += more
        else:
            yield replace(_row(row, source, number), unit="row")
            number += 1
    if any(rest.strip() for rest in chain([text[at + 1 :]], blocks)):
        raise QGenError(f"{source}: Not valid JSON: there is more after the array of rows.")


def _row(row: Any, source: str, number: int) -> Row:
    if not isinstance(row, dict):
        return Row(source, number, problem=f'Expected an object such as {{"text": "..."}}, not {row!r:.40}.')
    fields = {key.strip().lower(): value for key, value in row.items()} | row
    return Row(source, number, fields, names=list(row))


def _invalid(text: str, error: Exception) -> str:
    return f"Not valid JSON ({getattr(error, 'msg', error)}): {text.strip()[:40]!r}"
