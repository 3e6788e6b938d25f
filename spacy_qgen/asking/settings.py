"""The parts and settings that one run of the loop works with."""

from dataclasses import dataclass

from ..delex.guard import Witness
from ..protocols import DraftRanker, Generator, Reader, TargetRanker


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
