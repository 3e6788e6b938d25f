"""What a kind is given to complete."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from ..ask.attempts import Attempt
from ..protocols import Target
from ..question import Question
from .peers import Stock


class Offer(NamedTuple):
    """A question that has passed the checks which all kinds share."""

    question: Question
    attempt: Attempt
    stock: Stock
    kept: Sequence[Question]  # the document's questions, which grow as the verdicts before this one are taken

    @property
    def target(self) -> Target:
        return self.attempt.slot.target

    def rng(self, seed: int, purpose: str) -> random.Random:
        """Its own, so that no result depends on the batch."""
        return random.Random(f"{seed} {purpose} {self.question.text}")
