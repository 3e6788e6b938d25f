"""The extractive reader, which answers each question again from its passage."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ..protocols import Reading
from ..runtime.checkpoints import find_checkpoint, load_weights, loading, quiet
from ..runtime.process import PerProcess, resolve_device

_BATCH = 4  # on a CPU, larger batches only add padding
_WINDOW = 512
_ANSWER_TOKENS = 60


class ExtractiveReader:
    def __init__(self, name: str) -> None:
        self.name = self._source = name
        self._loaded = PerProcess(self._load)

    def read(self, pairs: Sequence[tuple[str, str]], device: str) -> list[Reading]:
        tokenizer, model = self._loaded.get(resolve_device(device))
        readings = [Reading("", 0.0)] * len(pairs)
        order = sorted(range(len(pairs)), key=lambda place: len(pairs[place][1]))
        for first in range(0, len(order), _BATCH):
            places = order[first : first + _BATCH]
            batch = tokenizer(
                [pairs[place][0] for place in places],
                [pairs[place][1] for place in places],
                truncation="only_second",
                max_length=_WINDOW,
                stride=_ANSWER_TOKENS,
                return_overflowing_tokens=True,  # a long passage is read in windows, not cut
                return_offsets_mapping=True,
                padding=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                output = model(**{name: batch[name].to(model.device) for name in tokenizer.model_input_names})
            for row, owner in enumerate(batch["overflow_to_sample_mapping"].tolist()):
                place = places[owner]
                in_passage = torch.tensor([part == 1 for part in batch.sequence_ids(row)])
                span = best_span(output.start_logits[row].cpu(), output.end_logits[row].cpu(), in_passage)
                if span and span[2] > readings[place].score:
                    head, tail, score = span
                    offsets = batch["offset_mapping"][row].tolist()
                    readings[place] = Reading(pairs[place][1][offsets[head][0] : offsets[tail][1]], score)
        return readings

    def to_disk(self, path: Path) -> None:
        with quiet():
            for part in self._loaded.get("cpu"):
                part.save_pretrained(path)

    def from_disk(self, path: Path) -> None:
        self._source = str(path)
        self._loaded = PerProcess(self._load)

    def _load(self, device: str) -> tuple[Any, Any]:
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        folder = find_checkpoint(self._source)
        with loading(self.name):
            tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
            model = load_weights(AutoModelForQuestionAnswering, folder, "question answering")
            return tokenizer, model.to(device).eval()


def best_span(
    starts: torch.Tensor, ends: torch.Tensor, in_passage: torch.Tensor
) -> tuple[int, int, float] | None:
    """The likeliest answer's first and last token and probability, unless "no answer" is likelier."""
    allowed = in_passage.clone()
    allowed[0] = True  # SQuAD 2.0 models point at the first token to say that there is no answer
    starts, ends = (logits.masked_fill(~allowed, -torch.inf).softmax(-1) for logits in (starts, ends))
    spans = torch.outer(starts * in_passage, ends * in_passage).triu().tril(_ANSWER_TOKENS)
    first, last = divmod(int(spans.argmax()), len(ends))
    probability = float(spans[first, last])
    return (first, last, probability) if probability > float(starts[0] * ends[0]) else None
