"""The fast engine: CTranslate2 with int8 weights."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import QGenError, first_line
from ..hub import load_tokenizer, loading, logger
from ..process import PerProcess, resolve_device
from .batches import even_batches, steady_length
from .generator import MAX_DRAFT_TOKENS, Traits

_CPU_BATCH_TOKENS = 1024  # larger batches are no faster on a CPU, and take more memory
_GPU_BATCH_TOKENS = 4096
_GPU_NEEDS = "CTranslate2 needs an NVIDIA GPU and cuBLAS 12"


class CTranslate2Engine:
    layout = "ctranslate2"

    def __init__(self, name: str, adapter: Path | None = None) -> None:
        self.name = name
        self._adapter = adapter
        self._read_from(name)

    def describe(self) -> tuple[Any, Traits]:
        return self._files.get("cpu")[1:]

    def search(
        self, prompts: Sequence[list[int]], prefix: list[int], beams: int, device: str
    ) -> list[list[tuple[list[int], float]]]:
        tokenizer, _ = self.describe()
        translator = self._on(device)
        pending: dict[int, Any] = {}
        for places, batch in self._batches(prompts, beams, translator):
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

    def score(self, prompts: Sequence[list[int]], reply: list[int], device: str) -> list[list[float]]:
        """After each prompt, the log-probabilities of the reply's tokens."""
        return self.score_each(prompts, [reply] * len(prompts), device)

    def score_each(
        self, prompts: Sequence[list[int]], replies: Sequence[list[int]], device: str
    ) -> list[list[float]]:
        tokens, translator = list(map(self.describe()[0].convert_ids_to_tokens, replies)), self._on(device)
        pending: dict[int, Any] = {}
        for places, batch in self._batches(prompts, 0, translator):
            targets = [tokens[place] for place in (*places, places[0])][: len(batch)]
            futures = translator.score_batch(batch, targets, asynchronous=True)
            pending.update(zip(places, futures, strict=False))
        return [pending[place].result().log_probs for place in range(len(prompts))]

    def _on(self, device: str) -> Any:
        return self._translator.get("cpu" if resolve_device(device) == "cpu" else device)

    def _batches(
        self, prompts: Sequence[list[int]], beams: int, translator: Any
    ) -> Iterator[tuple[list[int], list[list[str]]]]:
        """The places of each batch's prompts, and their tokens. A batch may end in one prompt more."""
        tokenizer, traits = self.describe()
        is_on_cpu = translator.device == "cpu"
        limit = _CPU_BATCH_TOKENS if is_on_cpu else _GPU_BATCH_TOKENS
        for places in even_batches(list(map(len, prompts)), beams, translator.num_translators, limit):
            batch = [tokenizer.convert_ids_to_tokens(prompts[place]) for place in places]
            # CTranslate2 pads to the longest prompt, so only one more prompt can set another length.
            missing = min(steady_length(len(batch[0])), traits.max_prompt_tokens) - len(batch[0])
            if missing and is_on_cpu:
                batch.append(batch[0] + batch[0][-1:] * missing)
            yield places, batch

    def to_disk(self, path: Path) -> None:
        shutil.copytree(self._folder(), path, dirs_exist_ok=True)

    def from_disk(self, path: Path) -> None:
        self._read_from(str(path))

    def _read_from(self, source: str) -> None:
        self._source = source
        self._files = PerProcess(self._open)
        self._translator = PerProcess(self._build)

    def _folder(self) -> Path:
        return self._files.get("cpu")[0]

    def _open(self, device: str) -> tuple[Path, Any, Traits]:
        from .convert import TOKENIZER_FOLDER, TRAITS_FILE, converted

        folder = converted(self._source, self._adapter)
        with loading(self.name):
            traits = Traits(**json.loads((folder / TRAITS_FILE).read_text(encoding="utf-8")))
            return folder, load_tokenizer(folder / TOKENIZER_FOLDER), traits

    def _build(self, device: str) -> Any:
        """A GPU that PyTorch can use may be of no use to CTranslate2, which wants another cuBLAS."""
        if (place := resolve_device(device)) == "cpu":
            with loading(self.name):
                return _translator(self._folder(), "cpu")
        word = self.describe()[0].convert_ids_to_tokens(0)
        try:
            translator = _translator(self._folder(), place)
            translator.translate_batch([[word]], max_decoding_length=1)  # only now is cuBLAS looked for
            return translator
        except (RuntimeError, ValueError) as error:
            cause = first_line(error).rstrip(".")
        on_cpu = self._translator.get("cpu")  # first, so that a damaged model is not blamed on the GPU
        problem = f"{self.name} cannot use the GPU ({cause}). {_GPU_NEEDS}."
        if device != "auto":
            raise QGenError(f'{problem} To do without, give --device cpu, or device="cpu" in Python.')
        logger.warning(f"{problem} It runs on the CPU.")
        return on_cpu


def _translator(folder: Path, device: str) -> Any:
    import ctranslate2

    from ..int8 import cpu_workers

    kind, _, index = device.partition(":")
    with cpu_workers() as workers:
        return ctranslate2.Translator(
            str(folder),
            device=kind,
            device_index=int(index or 0),
            compute_type="int8_float32",  # Flan-T5 overflows in float16
            inter_threads=workers if kind == "cpu" else 1,
            intra_threads=1,
            max_queued_batches=1,  # what is queued still runs after Ctrl-C
        )
