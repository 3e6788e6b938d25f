"""JSON Lines input."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import regex

from ..errors import QGenError
from .rows import Row, lines_of


def jsonl_rows(blocks: Iterable[str], source: str) -> Iterator[Row]:
    """From blocks of whole lines. An array of rows, or one indented row, is read too."""
    blocks = iter(blocks)
    text = next(blocks, "")
    if regex.match(r"\s*(?:\[|\{[ \t]*\n)", text):
        text += "".join(blocks)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if regex.match(r"\s*\[\s*\{", text):
            raise QGenError(f"{source}: the JSON array is not valid: {error}.") from error
    else:
        if not (more := next((block for block in blocks if block.strip()), "")):
            rows = whole if isinstance(whole, list) else [whole]
            yield from (_row(row, source, number) for number, row in enumerate(rows, 1))
            return
        text += more
    for number, line in enumerate(lines_of(chain([text], blocks)), 1):
        if line.strip():
            try:
                yield _row(json.loads(line), source, number)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                yield Row(source, number, problem=f"Not valid JSON ({cause}): {line.strip()!r:.40}")


def _row(row: Any, source: str, number: int) -> Row:
    if not isinstance(row, dict):
        return Row(source, number, problem=f'Expected an object with "text", not {row!r:.40}.')
    return Row(source, number, {key.strip().lower(): value for key, value in row.items()} | row)
