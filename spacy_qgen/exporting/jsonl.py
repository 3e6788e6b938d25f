"""A question set: JSON Lines, with a row for each document."""

import json
from collections.abc import Iterable
from typing import TextIO

from ..reading.document import Result

FORMAT = 2  # the rows of format 1 have no `format`, and a `text` only where it was extracted


def write_jsonl(results: Iterable[Result], out: TextIO) -> None:
    for result in results:
        row = {name: getattr(result, name) for name in ("id", "questions", "report", "error", "text")}
        row["format"] = FORMAT
        # Escaped to ASCII, so that no reader's encoding or idea of a line end can damage a row.
        out.write(json.dumps(row | dict(result.extra)) + "\n")
        out.flush()
