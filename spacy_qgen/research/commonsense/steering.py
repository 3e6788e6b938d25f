"""How the latents reach the decoder."""

from typing import NamedTuple

import torch
from torch import nn


class Shape(NamedTuple):
    """Of a decoder."""

    layers: int
    heads: int
    head_size: int
    width: int


class Steering(NamedTuple):
    prefix: torch.Tensor | None = None  # layer, key or value, row, head, place, entry
    shift: torch.Tensor | None = None  # row, entry: added to each token's embedding

    def of(self, rows: list[int]) -> "Steering":
        return Steering(
            None if self.prefix is None else self.prefix[:, :, rows],
            None if self.shift is None else self.shift[rows],
        )


class Prefix(nn.Module):
    """M[i] = MLP([M'[i]; z_e; z_u]): a key and a value at each of the decoder's layers."""

    def __init__(self, latent_size: int, length: int, width: int, shape: Shape) -> None:
        super().__init__()
        self._shape = shape
        self.places = nn.Parameter(torch.randn(length, width))
        self.hidden = nn.Linear(width + latent_size, width)
        self.output = nn.Linear(width, shape.layers * 2 * shape.heads * shape.head_size, bias=False)
        nn.init.zeros_(self.output.weight)  # so that training starts close to the frozen model
        # The few latent entries start with as much say as the many of M'.
        nn.init.normal_(self.hidden.weight[:, width:], std=(3 * max(latent_size, 1)) ** -0.5)

    def forward(self, latents: torch.Tensor) -> Steering:
        rows, length = len(latents), len(self.places)
        both = torch.cat([self.places.expand(rows, -1, -1), latents[:, None].expand(-1, length, -1)], 2)
        flat = self.output(self.hidden(both).tanh())
        return Steering(
            prefix=flat.view(rows, length, self._shape.layers, 2, self._shape.heads, -1).permute(
                2, 3, 0, 4, 1, 5
            )
        )


class Shift(nn.Module):
    """For a decoder that is fine-tuned in place of a prefix."""

    def __init__(self, latent_size: int, shape: Shape) -> None:
        super().__init__()
        self.output = nn.Linear(latent_size, shape.width, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, latents: torch.Tensor) -> Steering:
        return Steering(shift=self.output(latents))
