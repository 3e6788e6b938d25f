"""JSON Lines output."""

import json
from collections.abc import Iterable
from typing import TextIO

from ..reading.document import Result


def write_jsonl(results: Iterable[Result], out: TextIO) -> None:
    for result in results:
        row = {name: getattr(result, name) for name in ("id", "questions", "report", "error")}
        if result.is_extracted:  # the user has no other copy of what the offsets point into
            row["text"] = result.text
        # Escaped to ASCII, so that no reader's encoding or idea of a line end can damage a row.
        out.write(json.dumps(row) + "\n")
        out.flush()
