"""The terms of the loss that shape the latents."""

import math

import torch
from torch import nn


def gaussian_kl(
    mean: torch.Tensor, log_variance: torch.Tensor, prior_mean: torch.Tensor | float, prior_variance: float
) -> torch.Tensor:
    """From a diagonal Gaussian to an isotropic one, summed over the last axis."""
    spread = (log_variance.exp() + (mean - prior_mean) ** 2) / prior_variance
    return 0.5 * (spread - 1 + math.log(prior_variance) - log_variance).sum(-1)


class MutualInformation(nn.Module):
    """InfoNCE: a lower bound, by how well a critic matches each latent with its own source in the batch."""

    def __init__(self, latent_size: int, source_size: int) -> None:
        super().__init__()
        self.critic = nn.Linear(source_size, latent_size, bias=False)

    def forward(self, latents: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
        scores = latents @ self.critic(sources).T / math.sqrt(latents.shape[1])
        return scores.log_softmax(1).diagonal().mean() + math.log(len(scores))


def dependence(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """The squared MMD between the joint distribution of the rows and the product of the marginals."""
    one, other = _kernel(first, first), _kernel(second, second)
    return (one * other).mean() - 2 * (one.mean(1) * other.mean(1)).mean() + one.mean() * other.mean()


def discrepancy(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """The squared MMD between two distributions, as the paper prints it."""
    return _kernel(first, first).mean() - 2 * _kernel(first, second).mean() + _kernel(second, second).mean()


def _kernel(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """Gaussian, and about as wide as the priors are."""
    return torch.exp(-((first[:, None] - second) ** 2).mean(-1) / 2)
