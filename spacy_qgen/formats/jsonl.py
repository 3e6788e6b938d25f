"""JSON Lines, in and out."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import regex

from ..errors import QGenError
from .document import Result
from .rows import Row


def jsonl_rows(text: str, source: str) -> Iterator[Row]:
    # One JSON value over many lines is read too: an array of rows, or a single indented row.
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if regex.match(r"\s*\[\s*\{", text):
            raise QGenError(f"{source}: the JSON array is not valid: {error}.") from error
    else:
        rows = whole if isinstance(whole, list) else [whole]
        yield from (_row(row, source, number) for number, row in enumerate(rows, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):  # `splitlines` would also split inside strings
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


def write_jsonl(results: Iterable[Result], out: TextIO) -> None:
    for result in results:
        row = {name: getattr(result, name) for name in ("id", "questions", "report", "error")}
        if result.is_extracted:  # the user has no other copy of what the offsets point into
            row["text"] = result.text
        # Escaped to ASCII, so that no reader's encoding or idea of a line end can damage a row.
        out.write(json.dumps(row) + "\n")
        out.flush()
