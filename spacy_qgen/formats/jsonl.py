"""JSON Lines, in and out."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import regex

from ..errors import QGenError
from .document import Document, Result, bad_line, from_row


def read_jsonl(text: str, source: str) -> Iterator[Document]:
    # One JSON value over many lines is read too: an array of rows, or a single indented row.
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if regex.match(r"\s*\[\s*\{", text):
            raise QGenError(f"{source}: the JSON array is not valid: {error}.") from error
    else:
        rows = whole if isinstance(whole, list) else [whole]
        yield from (_document(row, source, number) for number, row in enumerate(rows, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):  # `splitlines` would also split inside strings
        if line.strip():
            try:
                yield _document(json.loads(line), source, number)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                yield bad_line(source, number, f"Not valid JSON ({cause}): {line.strip()!r:.40}")


def _document(row: Any, source: str, number: int) -> Document:
    if not isinstance(row, dict):
        return bad_line(source, number, f'Expected an object with "text", not {row!r:.40}.')
    return from_row({key.strip().lower(): value for key, value in row.items()} | row, source, number)


def write_jsonl(results: Iterable[Result], out: TextIO) -> None:
    for result in results:
        # Escaped to ASCII, so that no reader's encoding or idea of a line end can damage a row.
        out.write(json.dumps(vars(result)) + "\n")
        out.flush()
