"""The extractive reader, which answers each question again from its passage."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import first_line
from ..protocols import Reading
from .hub import find_checkpoint, load_tokenizer, load_weights, loading, logger, quiet
from .process import PerProcess, resolve_device

if TYPE_CHECKING:
    import torch

# From windows of tokens to the two logits of each token: that the answer starts there, and ends there.
Engine = Callable[[Sequence[Mapping[str, list[int]]]], list["torch.Tensor"]]
_WINDOW = 512
ANSWER_TOKENS = 60


class ExtractiveReader:
    def __init__(self, name: str, int8: bool = True) -> None:
        self.name = self._source = name
        self._int8 = int8
        self._loaded = PerProcess(self._load)

    def read(self, pairs: Sequence[tuple[str, str]], device: str) -> list[Reading]:
        import torch

        from .reader_torch import best_span

        if not pairs:
            return []
        tokenizer, engine = self._loaded.get(resolve_device(device))
        batch = tokenizer(
            [question for question, _ in pairs],
            [passage for _, passage in pairs],
            truncation="only_second",
            max_length=_WINDOW,
            stride=ANSWER_TOKENS,
            return_overflowing_tokens=True,  # a long passage is read in windows, not cut
            return_offsets_mapping=True,
        )
        owners = batch["overflow_to_sample_mapping"]
        windows = [
            {name: batch[name][row] for name in tokenizer.model_input_names} for row in range(len(owners))
        ]
        readings = [Reading("", 0.0)] * len(pairs)
        for row, (place, logits) in enumerate(zip(owners, engine(windows), strict=True)):
            in_passage = torch.tensor([part == 1 for part in batch.sequence_ids(row)])
            span = best_span(logits[:, 0], logits[:, 1], in_passage)
            if span and span[2] > readings[place].score:
                head, tail, score = span
                offsets = batch["offset_mapping"][row]
                readings[place] = Reading(pairs[place][1][offsets[head][0] : offsets[tail][1]], score)
        return readings

    def to_disk(self, path: Path) -> None:
        folder = find_checkpoint(self._source)
        with loading(self.name):
            parts = _tokenizer(folder), _model(folder)
        with quiet():
            for part in parts:
                part.save_pretrained(path)

    def from_disk(self, path: Path) -> None:
        self._source = str(path)
        self._loaded = PerProcess(self._load)

    def _load(self, device: str) -> tuple[Any, Engine]:
        from .reader_int8 import Int8Engine, converts
        from .reader_torch import run_in_pytorch

        folder = find_checkpoint(self._source)
        with loading(self.name):
            tokenizer = _tokenizer(folder)
            if self._int8 and device == "cpu" and converts(folder):
                try:
                    return tokenizer, Int8Engine(self.name, folder)
                except Exception as error:  # the cache is read-only, or the converter refuses this variant
                    logger.warning(
                        f"The reader is slower, since it cannot be converted to int8: {first_line(error)}"
                    )
            return tokenizer, partial(run_in_pytorch, tokenizer, _model(folder).to(device).eval())


def _tokenizer(folder: Path) -> Any:
    return load_tokenizer(folder, split_special_tokens=True)


def _model(folder: Path) -> Any:
    from transformers import AutoModelForQuestionAnswering

    return load_weights(AutoModelForQuestionAnswering, folder, "question answering")
