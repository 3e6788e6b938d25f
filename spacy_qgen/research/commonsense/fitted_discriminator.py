"""A discriminator that is fitted at each update to the latest pairs of a real and a generated question.

By the readers' answers alone, a person's question cannot be told from the generator's. So it also gets how
likely the strong reader finds the given answer, and the question's own vector.
"""

from typing import TypedDict

import torch
from torch import nn

from ..evaluation.estimates import Estimate, rate
from .discriminator import Answers

_SCALARS = 3
_VECTOR_LENGTH = 3.0  # of the question's scaled vector, beside each scalar's 1
_SHRINK = 3.0
_HELD_OUT = 0.2


class Record(TypedDict):
    """How often it took the right question of a pair for the person's, before it had learned that pair."""

    first: Estimate  # before its first use
    later: Estimate
    updates: int


def clues_of(answers: Answers, likelihoods: torch.Tensor, questions: torch.Tensor) -> torch.Tensor:
    """A row for each question."""
    matches = [
        nn.functional.cosine_similarity(answers.strong, each) for each in (answers.given, answers.shallow)
    ]
    return torch.cat([torch.stack([*matches, likelihoods], 1), questions], 1)


class FittedDiscriminator(nn.Module):
    """It takes `leads`: for each item, the clues of its real question less those of a generated one."""

    memory: torch.Tensor
    weights: torch.Tensor
    tally: torch.Tensor
    updates: torch.Tensor

    def __init__(self, size: int, pairs: int) -> None:
        super().__init__()
        # Buffers, so that a resumed run gets them back.
        self.register_buffer("memory", torch.zeros(pairs, _SCALARS + size))
        self.register_buffer("weights", torch.zeros(_SCALARS + size))
        self.register_buffer("tally", torch.zeros(2, 2, dtype=torch.long))  # first or later, right or all
        self.register_buffer("updates", torch.tensor(0))

    def forward(self, leads: torch.Tensor) -> torch.Tensor:
        """The chance that it takes the generated question for the person's."""
        return (-leads @ self.weights).sigmoid()

    def start(self, leads: torch.Tensor) -> None:
        held_out = int(_HELD_OUT * len(leads))
        self._learn(leads[held_out:])
        self.update(leads[:held_out])

    def update(self, leads: torch.Tensor) -> None:
        chances = self(leads)
        # Where the generator wrote the real question, there is nothing to tell.
        counts = [(chances < 0.5).sum(), leads.any(1).sum()]
        self.tally[int(self.updates > 0)] += torch.stack(counts)
        self._learn(leads)
        self.updates += 1

    def record(self) -> Record:
        first, later = (rate(*each) for each in self.tally.tolist())
        return Record(first=first, later=later, updates=int(self.updates))

    def _learn(self, leads: torch.Tensor) -> None:
        self.memory = torch.cat([self.memory, leads])[-len(self.memory) :]
        rows = self.memory[self.memory.any(1)]
        if not len(rows):
            return
        scale = (rows.square().mean(0) / 2).sqrt().clamp(1e-3)
        scale[_SCALARS:] *= len(scale[_SCALARS:]) ** 0.5 / _VECTOR_LENGTH
        self.weights = _fit(rows / scale) / scale


def _fit(leads: torch.Tensor) -> torch.Tensor:
    """A logistic regression in which every row is a positive one."""
    weights = leads.new_zeros(leads.shape[1]).requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = nn.functional.softplus(-leads @ weights).sum() + _SHRINK * weights @ weights
        value.backward()
        return value

    optimizer.step(loss)
    return weights.detach()
