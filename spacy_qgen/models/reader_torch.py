"""The reader's part in PyTorch: its engine for any model and device, and the choice of a span."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from spacy.util import minibatch

from .reader import ANSWER_TOKENS

_BATCH = 16


@torch.inference_mode()
def run_in_pytorch(
    tokenizer: Any, model: Any, windows: Sequence[Mapping[str, list[int]]]
) -> list[torch.Tensor]:
    lengths = [len(window["input_ids"]) for window in windows]
    found: dict[int, torch.Tensor] = {}
    size = 4 if model.device.type == "cpu" else _BATCH  # on a CPU, larger batches only add padding
    for places in minibatch(sorted(range(len(windows)), key=lengths.__getitem__), size):
        batch = tokenizer.pad([windows[place] for place in places], padding_side="right", return_tensors="pt")
        output = model(**batch.to(model.device))
        logits = torch.stack([output.start_logits, output.end_logits], -1).float().cpu()
        found |= {place: own[: lengths[place]] for place, own in zip(places, logits, strict=True)}
    return [found[place] for place in range(len(windows))]


def best_span(
    starts: torch.Tensor, ends: torch.Tensor, in_passage: torch.Tensor
) -> tuple[int, int, float] | None:
    """The likeliest answer's first and last token and probability, unless "no answer" is likelier."""
    allowed = in_passage.clone()
    allowed[0] = True  # SQuAD 2.0 models point at the first token to say that there is no answer
    starts, ends = (logits.masked_fill(~allowed, -torch.inf).softmax(-1) for logits in (starts, ends))
    spans = torch.outer(starts * in_passage, ends * in_passage).triu().tril(ANSWER_TOKENS)
    first, last = divmod(int(spans.argmax()), len(ends))
    probability = float(spans[first, last])
    return (first, last, probability) if probability > float(starts[0] * ends[0]) else None
