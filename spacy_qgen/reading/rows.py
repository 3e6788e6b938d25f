"""A row of a JSONL or CSV file, before anything is known of its columns."""

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Row:
    """The fields, by their names in lower case, or the problem that kept them from being read."""

    source: str
    line: int
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def error(self, problem: object) -> str:
        return f"{self.source}, line {self.line}: {problem}"


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """With their ends. `splitlines` would also split at separators inside a field."""
    return (line for block in blocks for line in io.StringIO(block))
