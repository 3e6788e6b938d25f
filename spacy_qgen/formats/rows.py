"""A row of a JSONL or CSV file, before anything is known of its columns."""

from collections.abc import Mapping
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
