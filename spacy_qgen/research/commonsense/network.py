"""Everything that training changes, and so everything that is saved."""

from collections.abc import Mapping, Sequence

import torch
from torch import nn

from .decoder import Decoder
from .design import Design
from .discriminator import Discriminator
from .fitted_discriminator import FittedDiscriminator
from .gated_attention import GatedAttention
from .latents import Features, Latents
from .steering import Prefix, Shift, Steering


class Network(nn.Module):
    steps: torch.Tensor

    def __init__(self, design: Design, size: int, decoder: Decoder) -> None:
        super().__init__()
        latent_size = (design.expression_size + design.content_size) * design.latents
        self.latents = Latents(size, design) if design.latents else None
        self.steer = (
            Prefix(latent_size, design.prefix_length, design.width, decoder.shape)
            if design.prefix
            else Shift(latent_size, decoder.shape)
        )
        self.tuned = None if design.prefix else decoder.thaw()
        self.discriminator = _discriminator(design, size) if design.adversarial else None
        self.shallow_reader = GatedAttention(size).requires_grad_(False) if design.adversarial else None
        self.register_buffer("steps", torch.tensor(0))

    def restore(self, saved: Mapping[str, torch.Tensor]) -> None:
        """`load_state_dict`, for buffers whose size follows the corpus."""
        for name, buffer in self.named_buffers():
            if name in saved and not buffer.numel():
                buffer.resize_(saved[name].shape)
        self.load_state_dict(saved)

    def propose(
        self, features: Features | None, counts: list[int], randoms: Sequence[torch.Generator | None]
    ) -> Steering:
        """For `count` new questions on each context."""
        if self.latents is None or features is None:
            return self._plain(sum(counts))
        return self.steer(self.latents.propose(features, counts, randoms))

    def expect(self, features: Features | None, rows: int) -> Steering:
        """For the likeliest new question on each context."""
        if self.latents is None or features is None:
            return self._plain(rows)
        return self.steer(self.latents.expect(features))

    def infer(self, features: Features | None, questions: torch.Tensor) -> tuple[Steering, torch.Tensor]:
        """For known questions, and the batch's mean penalty."""
        if self.latents is None or features is None:
            return self._plain(len(questions)), questions.new_zeros(())
        latents, penalty = self.latents.infer(features, questions)
        return self.steer(latents), penalty

    def _plain(self, rows: int) -> Steering:
        return self.steer(torch.zeros(rows, 0, device=self.steps.device))


def _discriminator(design: Design, size: int) -> Discriminator | FittedDiscriminator:
    pairs = design.discriminator_pairs
    return FittedDiscriminator(size, pairs) if pairs else Discriminator(size, design.gamma)
