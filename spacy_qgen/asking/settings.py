"""The parts and settings that one run of the loop works with."""

from dataclasses import dataclass

from ..delex.guard import Witness
from ..protocols import DraftRanker, Generator, Reader, TargetRanker, kind_of


@dataclass(frozen=True)
class Settings:
    generator: Generator
    reader: Reader
    target_ranker: TargetRanker
    draft_ranker: DraftRanker
    witness: Witness
    n: int
    per_answer: int
    verify: bool
    device: str
    seed: int
    keep_unfaithful: bool = False

    @property
    def is_deep(self) -> bool:
        return kind_of(self.generator) == "deep"

    @property
    def uses_reader(self) -> bool:
        """The reader finds spans, and a deep question's answer has to be inferred."""
        return self.verify and self.generator.takes_answer and not self.is_deep
