"""Telling people's questions from generated ones, by what two readers answer."""

import math
from typing import NamedTuple

import torch
from torch import nn


class Answers(NamedTuple):
    """Embedded, with a row for each question."""

    given: torch.Tensor
    strong: torch.Tensor
    shallow: torch.Tensor


class Discriminator(nn.Module):
    def __init__(self, size: int, gamma: float) -> None:
        super().__init__()
        self._gamma = gamma
        self.answerability, self.complexity = nn.Linear(2 * size + 1, 1), nn.Linear(2 * size + 1, 1)
        # A match makes a question answerable, and one with the shallow reader makes it simple.
        self.answerability.weight.data[0, -1].abs_()
        self.complexity.weight.data[0, -1].abs_().neg_()

    def forward(self, answers: Answers) -> torch.Tensor:
        """d = γ d_ans + (1 − γ) d_cpx"""
        answerability = self.answerability(_both(answers.strong, answers.given)).sigmoid()
        complexity = self.complexity(_both(answers.strong, answers.shallow)).sigmoid()
        return (self._gamma * answerability + (1 - self._gamma) * complexity)[:, 0]


def _both(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """A linear layer cannot tell from [a; b] whether they match, so it also gets their cosine."""
    size = math.sqrt(first.shape[1])
    cosine = nn.functional.cosine_similarity(first, second)[:, None]
    return torch.cat([first / size, second / size, cosine * size], 1)


def contest(real: torch.Tensor, generated: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """From the scores of each item's two questions: the discriminator's summed loss, and the advantages.

    A question is rewarded for what it scores above its item's real one, beyond the other items' mean.
    """
    scores = torch.cat([real, generated])
    labels = torch.cat([torch.ones_like(real), torch.zeros_like(generated)])
    loss = nn.functional.binary_cross_entropy(scores.clamp(0, 1), labels, reduction="sum")
    return loss, advantages_of((generated - real).detach())


def advantages_of(gains: torch.Tensor) -> torch.Tensor:
    """Each beyond the mean of the others."""
    return gains - (gains.sum() - gains) / max(len(gains) - 1, 1)
