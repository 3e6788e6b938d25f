"""The Thinc model that training uses: the PyTorch model with its loss inside.

Only a number for each question crosses between Thinc and PyTorch, so a GPU needs no CuPy.
"""

from collections.abc import Callable
from typing import Any

import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v2, xp2torch
from thinc.types import Floats1d

from .wrapped import Batch, lazy_model


class QuestionLoss(torch.nn.Module):
    def __init__(self, seq2seq: Any) -> None:
        super().__init__()
        self.seq2seq = seq2seq

    def forward(self, prompts: torch.Tensor, questions: torch.Tensor) -> torch.Tensor:
        padding = self.seq2seq.config.pad_token_id
        labels = questions.masked_fill(questions == padding, -100)
        with torch.autocast("cuda", torch.bfloat16, enabled=prompts.is_cuda):
            logits = self.seq2seq(
                input_ids=prompts,
                attention_mask=prompts != padding,
                decoder_input_ids=self.seq2seq.prepare_decoder_input_ids_from_labels(labels),
                use_cache=False,
            ).logits
        losses = torch.nn.functional.cross_entropy(
            logits.float().flatten(0, 1), labels.flatten(), reduction="none"
        )
        return losses.view_as(labels).sum(1)


def build_loss_model(name: str) -> Model[Batch, Floats1d]:
    """A model from (prompt ids, question ids) to each question's negative log-likelihood."""
    return lazy_model("seq2seq_loss", name, _wrap)


def set_dropout(module: torch.nn.Module, rate: float) -> None:
    """T5 keeps its rates in layers, and BART and PEGASUS in attributes."""
    for layer in module.modules():
        for name in ("p",) if isinstance(layer, torch.nn.Dropout) else ("dropout", "activation_dropout"):
            if isinstance(getattr(layer, name, None), int | float):
                setattr(layer, name, rate)


def _wrap(module: Any) -> Model[Any, Any]:
    return PyTorchWrapper_v2(QuestionLoss(module), convert_inputs=_to_torch, convert_outputs=_from_torch)


def _to_torch(layer: Model[Any, Any], batch: Batch, is_train: bool) -> tuple[ArgsKwargs, Callable[..., Any]]:
    device = layer.shims[0]._model.seq2seq.device
    return ArgsKwargs(tuple(xp2torch(ids).to(device).long() for ids in batch), {}), lambda gradients: ()


def _from_torch(
    layer: Model[Any, Any], both: tuple[Batch, torch.Tensor], is_train: bool
) -> tuple[Floats1d, Callable[..., Any]]:
    losses = both[1]

    def backward(weights: Floats1d) -> ArgsKwargs:
        return ArgsKwargs((losses,), {"grad_tensors": xp2torch(weights).to(losses.device)})

    return layer.ops.asarray1f(losses.tolist()), backward
