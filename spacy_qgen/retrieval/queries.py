"""The records of a run: what to write, and a query in the making."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ..lang.base import LanguageRules
from ..lang.catalog import rules_for
from ..question import Rejection
from .excerpts import Excerpt, Line


@dataclass(frozen=True)
class Assignment:
    style: str
    excerpts: tuple[Excerpt, ...]  # two for a multi-hop query
    cue: int | None = None  # the number of the line to ask about


class Fact(NamedTuple):
    """A sentence of a reference answer, and the lines that bear it out."""

    question: str  # that it answers
    text: str
    place: int
    evidence: tuple[Line, ...]


@dataclass(frozen=True)
class Query:
    """Chunks are named by their places in the corpus."""

    style: str
    text: str
    draft: str  # the same need as a full question, in the chunk's own terms
    home: int
    facts: tuple[Fact, ...] = ()
    score: float = 1.0
    overlap: float = 0.0
    also_relevant: tuple[int, ...] = ()
    negatives: tuple[int, ...] = ()
    undecided: tuple[int, ...] = ()
    language: str = "en"

    @property
    def lang(self) -> LanguageRules:
        return rules_for(self.language)

    @property
    def reference(self) -> str:
        return " ".join(fact.text for fact in self.facts)

    @property
    def sources(self) -> list[int]:
        return [fact.place for fact in self.facts]

    def rejected(self, reason: str, detail: str = "") -> Rejection:
        return Rejection(self.text, reason, detail, self.reference or None)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        facts = tuple(
            Fact(asked, text, at, tuple(map(Line._make, lines))) for asked, text, at, lines in data["facts"]
        )
        places = {name: tuple(data[name]) for name in ("also_relevant", "negatives", "undecided")}
        return cls(**{**data, **places, "facts": facts})


Outcome = Query | Rejection
