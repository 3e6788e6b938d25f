"""The fast engine: CTranslate2 with int8 weights."""

import json
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ..hub import loading
from ..process import PerProcess
from .batches import even_batches, steady_length
from .generator import MAX_DRAFT_TOKENS, Traits

_CPU_BATCH_TOKENS = 1024  # larger batches are no faster on a CPU, and take more memory
_GPU_BATCH_TOKENS = 4096


class CTranslate2Engine:
    layout = "ctranslate2"

    def __init__(self, name: str) -> None:
        self.name = self._source = name
        self._translator = PerProcess(self._build)

    @cached_property
    def _folder(self) -> Path:
        from .convert import converted

        return converted(self._source)

    @cached_property
    def _description(self) -> tuple[Any, Traits]:
        from transformers import AutoTokenizer

        from .convert import TOKENIZER_FOLDER, TRAITS_FILE

        folder = self._folder
        with loading(self.name):
            traits = Traits(**json.loads((folder / TRAITS_FILE).read_text(encoding="utf-8")))
            return AutoTokenizer.from_pretrained(folder / TOKENIZER_FOLDER), traits

    def describe(self) -> tuple[Any, Traits]:
        return self._description

    def search(
        self, prompts: Sequence[list[int]], prefix: list[int], beams: int, device: str
    ) -> list[list[tuple[list[int], float]]]:
        tokenizer, traits = self.describe()
        translator = self._translator.get(device)
        limit = _CPU_BATCH_TOKENS if device == "cpu" else _GPU_BATCH_TOKENS
        pending: dict[int, Any] = {}
        for places in even_batches(list(map(len, prompts)), beams, translator.num_translators, limit):
            batch = [tokenizer.convert_ids_to_tokens(prompts[place]) for place in places]
            # CTranslate2 pads to the longest prompt, so only one more prompt can set another length.
            missing = min(steady_length(len(batch[0])), traits.max_prompt_tokens) - len(batch[0])
            if missing and device == "cpu":
                batch.append(batch[0] + batch[0][-1:] * missing)
            futures = translator.translate_batch(
                batch,
                target_prefix=[tokenizer.convert_ids_to_tokens(prefix)] * len(batch) if prefix else None,
                beam_size=beams,
                num_hypotheses=beams,
                return_scores=True,
                max_input_length=0,
                max_decoding_length=MAX_DRAFT_TOKENS,
                asynchronous=True,
            )
            pending.update(zip(places, futures, strict=False))
        results = (pending[place].result() for place in range(len(prompts)))
        return [
            list(zip(map(tokenizer.convert_tokens_to_ids, result.hypotheses), result.scores, strict=True))
            for result in results
        ]

    def to_disk(self, path: Path) -> None:
        shutil.copytree(self._folder, path, dirs_exist_ok=True)

    def from_disk(self, path: Path) -> None:
        self._source = str(path)
        self._translator = PerProcess(self._build)
        vars(self).pop("_folder", None)
        vars(self).pop("_description", None)

    def _build(self, device: str) -> Any:
        import ctranslate2

        from ..int8 import cpu_workers

        kind, _, index = device.partition(":")
        folder = self._folder
        with loading(self.name), cpu_workers() as workers:
            return ctranslate2.Translator(
                str(folder),
                device=kind,
                device_index=int(index or 0),
                compute_type="int8_float32",  # Flan-T5 overflows in float16
                inter_threads=workers if kind == "cpu" else 1,
                intra_threads=1,
                max_queued_batches=1,  # what is queued still runs after Ctrl-C
            )
