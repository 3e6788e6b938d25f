"""Cosine similarity of sentence embeddings."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from spacy.util import minibatch

from ...models.hub import EMBEDDER, find_checkpoint, load_tokenizer, loading
from ...models.process import PerProcess, resolve_device
from .memory import once_each

_BATCH = 16
_MAX_TOKENS = 384  # the model's own limit


class Similarity:
    """all-mpnet-base-v2 embeds a text as the mean of its tokens' vectors."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._model = PerProcess(self._load)
        self._vectors = once_each(self._embed_all)

    def __call__(self, firsts: Sequence[str], seconds: Sequence[str]) -> list[float]:
        return [float(a @ b) for a, b in zip(self._vectors(firsts), self._vectors(seconds), strict=True)]

    def _embed_all(self, texts: Sequence[str]) -> Iterator[torch.Tensor]:
        for batch in minibatch(texts, _BATCH):
            yield from self._embed(batch)

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> torch.Tensor:
        tokenizer, model = self._model.get(resolve_device(self._device))
        batch = tokenizer(texts, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        states = model(**batch.to(model.device)).last_hidden_state
        return torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1)).cpu()

    def _load(self, device: str) -> tuple[Any, Any]:
        from transformers import AutoModel

        folder = find_checkpoint(EMBEDDER)
        with loading(EMBEDDER):
            return load_tokenizer(folder), AutoModel.from_pretrained(folder).to(device).eval()
