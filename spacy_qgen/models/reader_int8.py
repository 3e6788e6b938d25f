"""The reader's fast engine for a CPU: its encoder in CTranslate2 int8, and its head in PyTorch."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ctranslate2
import numpy
import safetensors.torch
import torch
from transformers import AutoConfig

from .int8 import conversion_folder, convert_once, cpu_workers

_HEAD_FILE = "head.safetensors"
_LAYOUT = 1


def converts(folder: Path) -> bool:
    config = AutoConfig.from_pretrained(folder)
    if config.model_type in ("roberta", "xlm-roberta", "camembert"):
        return bool(config.pad_token_id)  # with 0, CTranslate2 would shift every position by one
    return config.model_type in ("bert", "distilbert")


class Int8Engine:
    def __init__(self, name: str, source: Path) -> None:
        folder = conversion_folder(source, _LAYOUT)
        convert_once(name, folder, partial(_convert, source))
        self._head = safetensors.torch.load_file(folder / _HEAD_FILE)
        with cpu_workers() as workers:
            self._workers = workers
            self._encoder = ctranslate2.Encoder(
                str(folder), compute_type="int8_float32", inter_threads=workers, intra_threads=1
            )

    def __call__(self, windows: Sequence[Mapping[str, list[int]]]) -> list[torch.Tensor]:
        """Each window alone: on a CPU, a batch only adds padding."""
        with ThreadPoolExecutor(self._workers) as pool:
            return [
                torch.nn.functional.linear(each, **self._head) for each in pool.map(self._encode, windows)
            ]

    def _encode(self, window: Mapping[str, list[int]]) -> torch.Tensor:
        types = [window["token_type_ids"]] if "token_type_ids" in window else None
        output = self._encoder.forward_batch([window["input_ids"]], token_type_ids=types)
        return torch.from_numpy(numpy.array(output.last_hidden_state)[0])


def _convert(source: Path, folder: Path) -> None:
    from .reader_converter import ReaderConverter  # importing it takes seconds

    converter = ReaderConverter(str(source))
    converter.convert(str(folder), quantization="int8", force=True)
    safetensors.torch.save_file(converter.head, folder / _HEAD_FILE)
