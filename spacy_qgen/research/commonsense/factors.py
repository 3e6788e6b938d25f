"""The two latent factors: how to ask (z_e), and what to ask (z_u)."""

import math
import warnings
from typing import NamedTuple

import torch
from scipy.cluster.vq import kmeans2
from torch import nn

from .constraints import gaussian_kl
from .design import Design

_KEY_SIZE = 64
_APART = 1.5  # scales the mixture's means. Closer ones overlap, and their KL term uses up the free bits


class Posterior(NamedTuple):
    latent: torch.Tensor  # a sample in training, and else the mean
    kl: torch.Tensor


def _unit(means: torch.Tensor) -> torch.Tensor:
    """A learned prior could spread its means without limit, and its KL term would then bound nothing."""
    return nn.functional.normalize(means, dim=-1) * math.sqrt(means.shape[-1])


def _axes(rows: torch.Tensor, count: int) -> torch.Tensor:
    return torch.linalg.svd(rows, full_matrices=False).Vh[:count].T.contiguous()


def _log_shares(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
    return (-(points[:, None] - centres).norm(dim=-1)).log_softmax(1)  # the paper's τ is 1


def _draw(mean: torch.Tensor, log_variance: torch.Tensor, is_training: bool) -> torch.Tensor:
    return mean + torch.randn_like(mean) * (log_variance / 2).exp() if is_training else mean


class Expression(nn.Module):
    """Its prior is N(W_y Φ(y), λ I), or without disentangling the standard normal.

    That prior hands the question to the decoder past the KL term. One that reads the answer does not.
    """

    means: torch.Tensor
    keys: torch.Tensor
    axes: torch.Tensor

    def __init__(self, size: int, design: Design) -> None:
        super().__init__()
        self._design = design
        self._variance = design.variance if design.disentangle else 1.0
        self.prior = nn.Linear(size, design.expression_size, bias=False)
        self.posterior = nn.Sequential(
            nn.Linear(size, design.width), nn.ReLU(), nn.Linear(design.width, 2 * design.expression_size)
        )
        # For each training question: its prior mean, and its answer on the answers' principal axes.
        self.register_buffer("means", torch.zeros(0, design.expression_size))
        self.register_buffer("keys", torch.zeros(0, 0))
        self.register_buffer("axes", torch.zeros(0, 0))

    def forward(self, questions: torch.Tensor, answers: torch.Tensor) -> Posterior:
        prior = self._prior_mean(answers if self._reads_answers else questions)
        shift, log_ratio = self.posterior(questions).chunk(2, 1)
        mean, log_variance = prior + shift, log_ratio + math.log(self._variance)
        kl = gaussian_kl(mean, log_variance, prior, self._variance)
        return Posterior(_draw(mean, log_variance, self.training), kl)

    def fit(self, answers: torch.Tensor) -> None:
        if not self._reads_answers:
            self.axes = _axes(answers, _KEY_SIZE)
            self.keys = nn.functional.normalize(answers @ self.axes)

    @torch.no_grad()
    def remember(self, questions: torch.Tensor) -> None:
        if not self._reads_answers:
            self.means = self._prior_mean(questions)

    def sample(self, answer: torch.Tensor, count: int, random: torch.Generator | None) -> torch.Tensor:
        means = self._means_for(answer)
        places = torch.randint(len(means), (count,), generator=random).to(answer.device)
        noise = torch.randn(count, means.shape[1], generator=random).to(answer.device)
        return means.mean(0).lerp(means[places] + noise * math.sqrt(self._variance), self._design.spread)

    def expect(self, answer: torch.Tensor) -> torch.Tensor:
        """The mean of all samples."""
        return self._means_for(answer).mean(0)

    def _means_for(self, answer: torch.Tensor) -> torch.Tensor:
        """The answer's own, or those of training questions: any, or those with the answers most like it."""
        if self._reads_answers:
            return self._prior_mean(answer[None])
        if neighbours := min(self._design.neighbours, len(self.means)):
            return self.means[(self.keys @ (answer @ self.axes)).topk(neighbours).indices]
        return self.means

    @property
    def _reads_answers(self) -> bool:
        return self._design.expression_prior == "answer"

    def _prior_mean(self, vectors: torch.Tensor) -> torch.Tensor:
        if not self._design.disentangle:
            return vectors.new_zeros(len(vectors), self._design.expression_size)
        return _unit(self.prior(vectors))


class Content(nn.Module):
    """Its prior is a mixture of N(W_t t_k, λ I) over k-means prototypes, or else the standard normal."""

    prototypes: torch.Tensor
    centres: torch.Tensor

    def __init__(self, design: Design) -> None:
        super().__init__()
        self._design = design
        self.posterior = nn.Linear(design.width, 2 * design.content_size)
        self.register_buffer("prototypes", torch.zeros(0, 0))
        self.register_buffer("centres", torch.zeros(0, design.content_size))

    def forward(self, fused: torch.Tensor, contexts: torch.Tensor) -> Posterior:
        shift, log_ratio = self.posterior(fused).chunk(2, 1)
        if not self._design.disentangle:
            return Posterior(_draw(shift, log_ratio, self.training), gaussian_kl(shift, log_ratio, 0.0, 1.0))
        # The prior's weights follow the context. Under equal ones, every context ends in one component.
        log_prior, variance = _log_shares(contexts, self.prototypes), self._design.variance
        mean, log_variance = self.centres[log_prior.argmax(1)] + shift, log_ratio + math.log(variance)
        latent = _draw(mean, log_variance, self.training)
        log_shares = _log_shares(latent, self.centres)
        kl = gaussian_kl(mean[:, None], log_variance[:, None], self.centres, variance)
        return Posterior(latent, (log_shares.exp() * (kl + log_shares - log_prior)).sum(1))

    def fit(self, contexts: torch.Tensor) -> None:
        """The clusters are of the frozen e_ac, since u moves as it is trained.

        W_t projects on the prototypes' principal axes. If it is learned, the KL term merges the components.
        """
        count = min(self._design.prototypes, len(contexts.unique(dim=0)))
        with warnings.catch_warnings(action="ignore"):  # a cluster that empties keeps its centre
            found, _ = kmeans2(contexts.cpu().numpy(), count, 20, minit="++", rng=self._design.seed)
        self.prototypes, size = torch.from_numpy(found).to(contexts), self._design.content_size
        projected = self.prototypes @ _axes(self.prototypes, size)
        self.centres = _APART * _unit(nn.functional.pad(projected, (0, size - projected.shape[1])))
