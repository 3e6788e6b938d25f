"""From the frozen features to the two latents, and the penalties that keep them apart."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from .constraints import MutualInformation, dependence, discrepancy
from .design import Design
from .factors import Content, Expression, Posterior
from .graph import GCN, Graphs


class Features(NamedTuple):
    contexts: torch.Tensor
    graphs: Graphs | None


class Standardize(nn.Module):
    """RoBERTa's vectors all point much the same way, and a few of their entries dwarf the rest."""

    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("deviation", torch.ones(size))

    def fit(self, vectors: torch.Tensor) -> None:
        self.mean, self.deviation = vectors.mean(0), vectors.std(0, correction=0).clamp(0.01)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return (vectors - self.mean) / self.deviation


class Latents(nn.Module):
    def __init__(self, size: int, design: Design) -> None:
        super().__init__()
        self._design = design
        self.contexts, self.questions = Standardize(2 * size), Standardize(size)
        self.dropout = nn.Dropout(0.0)
        self.gcn = GCN(size, design.width) if design.has_graph else None
        # A mean over many nodes is much the same for all graphs, and what they share would drown the rest.
        self.graph_norm = nn.BatchNorm1d(design.width, affine=False)
        self.fuse = nn.Sequential(
            nn.Linear(2 * size + design.width * design.has_graph, design.width),
            nn.ReLU(),
            nn.Linear(design.width, design.width),
            nn.LayerNorm(design.width),
        )
        self.expression, self.content = Expression(size, design), Content(design)
        self.expression_information = MutualInformation(design.expression_size, size)
        self.content_information = MutualInformation(design.content_size, design.width)

    def fit(self, contexts: torch.Tensor, questions: torch.Tensor) -> None:
        """What is counted from the whole corpus, and not learned by steps."""
        self.contexts.fit(contexts)
        self.questions.fit(questions)
        self.content.fit(self.contexts(contexts))
        self.expression.fit(self._answers(contexts))
        self.remember(questions)

    def remember(self, questions: torch.Tensor) -> None:
        """Keep the training questions' prior means, as they are now, to sample from."""
        self.expression.remember(self.questions(questions))

    def infer(self, features: Features, questions: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """[z_e; z_u] for known questions, and the batch's mean penalty."""
        design = self._design
        questions, fused = self.dropout(self.questions(questions)), self._fuse(features)
        expression = self.expression(questions, self._answers(features.contexts))
        content = self._content(fused, features)
        # Free bits: below them a KL term costs nothing, so a latent does not collapse onto its prior.
        penalty = expression.kl.mean().clamp(design.free_bits) + content.kl.mean().clamp(design.free_bits)
        if design.disentangle:
            information = self.expression_information(expression.latent, questions)
            information = information + self.content_information(content.latent, fused)
            mmd = (discrepancy if design.mmd == "printed" else dependence)(expression.latent, content.latent)
            penalty = penalty - design.information_weight * information + design.mmd_weight * mmd
        return torch.cat([expression.latent, content.latent], 1), penalty

    def propose(
        self, features: Features, counts: list[int], randoms: Sequence[torch.Generator | None]
    ) -> torch.Tensor:
        """[z_e; z_u] for new questions: for each context its z_u, with `count` samples of z_e."""
        answers = self._answers(features.contexts)
        expressions = torch.cat(list(map(self.expression.sample, answers, counts, randoms)))
        contents = self._content(self._fuse(features), features).latent
        return torch.cat([expressions, contents.repeat_interleave(contents.new_tensor(counts).long(), 0)], 1)

    def expect(self, features: Features) -> torch.Tensor:
        """[z_e; z_u] for the likeliest new question on each context."""
        expressions = torch.stack(list(map(self.expression.expect, self._answers(features.contexts))))
        return torch.cat([expressions, self._content(self._fuse(features), features).latent], 1)

    def _fuse(self, features: Features) -> torch.Tensor:
        """u = MLP([e_ac; e_kg])"""
        knowledge = []
        if self.gcn is not None:
            graphs = self.gcn(features.graphs)
            knowledge = [self.graph_norm.train(self.training and len(graphs) > 1)(graphs)]
        return self.fuse(self.dropout(torch.cat([self.contexts(features.contexts), *knowledge], 1)))

    def _content(self, fused: torch.Tensor, features: Features) -> Posterior:
        return self.content(fused, self.contexts(features.contexts))

    def _answers(self, contexts: torch.Tensor) -> torch.Tensor:
        return self.contexts(contexts).chunk(2, 1)[1]
