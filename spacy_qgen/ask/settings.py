"""The parts and settings that one run of the loop works with."""

from dataclasses import dataclass

from ..checks.guard import Witness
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
    kinds: tuple[str, ...] = ("short",)
    min_score: float = 0.0

    @property
    def is_deep(self) -> bool:
        """Whether the generator was trained to ask deep questions."""
        return kind_of(self.generator) == "deep"

    @property
    def uses_reader(self) -> bool:
        return any(map(self.reads, self.kinds))

    def reads(self, kind: str) -> bool:
        """The reader answers questions with spans. A statement asks none, and a deep answer is inferred."""
        return self.verify and self.generator.takes_answer and kind in ("short", "choice")
