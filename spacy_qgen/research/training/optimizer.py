"""PyTorch's Adam, stepped with the settings of a config's Thinc optimizer.

Thinc's own step clips each tensor alone and decays biases, and its state cannot be saved.
"""

from collections.abc import Iterable, Mapping

import torch
from thinc.api import Optimizer

from ...errors import QGenError


def make_adam(
    parameters: Iterable[torch.nn.Parameter], shares: Mapping[torch.nn.Parameter, float] | None = None
) -> torch.optim.Optimizer:
    """`shares` holds the part of the learning rate for each parameter that does not take it whole."""
    trained = [(each, (shares or {}).get(each, 1.0)) for each in parameters if each.requires_grad]
    groups = [
        {
            "params": [each for each, own in trained if (each.ndim > 1, own) == (decays, share)],
            "decays": decays,
            "share": share,
        }
        for share in sorted({own for _, own in trained})
        for decays in (True, False)
    ]
    return torch.optim.AdamW(groups, fused=True)


def step(adam: torch.optim.Optimizer, sgd: Optimizer, count: int) -> None:
    """One step on the gradients that have gathered, which are sums over `count` tokens."""
    if sgd.use_radam or sgd.averages is not None or not sgd.b1 or (sgd.L2 and not sgd.L2_is_weight_decay):
        raise QGenError(
            "qgen trains with Adam.v1 only, with use_averages = false and L2_is_weight_decay = true."
        )
    gradients = [p.grad for group in adam.param_groups for p in group["params"] if p.grad is not None]
    norm = float(torch.nn.utils.get_total_norm(gradients)) / count
    if not norm < float("inf"):
        raise QGenError("Training has diverged: a gradient is not finite. Lower the learning rate.")
    clipping = sgd.grad_clip / norm if 0 < sgd.grad_clip < norm else 1.0
    for gradient in gradients:
        gradient.mul_(clipping / count)
    for group in adam.param_groups:
        rate, decay = float(sgd.learn_rate) * group.get("share", 1.0), sgd.L2 if group["decays"] else 0.0
        group.update(lr=rate, betas=(sgd.b1, sgd.b2), eps=sgd.eps, weight_decay=decay)
    adam.step()
    adam.zero_grad()
