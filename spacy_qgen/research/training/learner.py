"""What the `qgen` component needs of a generator in order to train it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import torch
from thinc.api import Model, Optimizer

if TYPE_CHECKING:
    from .pairs import Pair


@runtime_checkable
class Learner(Protocol):
    model: Model[Any, Any]

    def prepare(self, pairs: Sequence["Pair"]) -> None:
        """See the whole corpus, before the first batch."""

    def learn(self, pairs: Sequence["Pair"], drop: float) -> float:
        """Gather the gradients of a batch, and return its summed loss."""

    def step(self, sgd: Optimizer) -> None: ...

    def loss(self, pairs: Sequence["Pair"]) -> float | None:
        """The mean negative log-likelihood of a token, or None where no pair can be scored."""

    def weights(self) -> torch.nn.Module:
        """With `optimizer`, all that a resumed run must get back."""

    def optimizer(self) -> torch.optim.Optimizer: ...
