"""Perplexity under a causal language model: a metric, and the paper's way to choose among beams."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from ...models.hub import find_checkpoint, load_tokenizer, load_weights, loading
from ...models.process import PerProcess, check_device, resolve_device
from ...protocols import Draft, Request

_MAX_TOKENS = 256  # of one text, and about as many are run at a time
Prefix = tuple[int, ...]


class Perplexity:
    def __init__(self, name: str, device: str) -> None:
        check_device(device)
        self._name = name
        self._device = device
        self._model = PerProcess(self._load)

    def __call__(self, texts: Sequence[str]) -> list[float]:
        """Of all of a text's tokens, the first of which follows the model's start token."""
        if not texts:
            return []
        tokenizer, model = self._model.get(resolve_device(self._device))
        encoded = tokenizer(list(texts), add_special_tokens=False, truncation=True, max_length=_MAX_TOKENS)
        rows = [(tokenizer.bos_token_id, *ids) for ids in encoded.input_ids]
        found: dict[Prefix, float] = {}
        for group in _groups(rows):
            found.update(zip(group, _perplexities(model, group), strict=True))
        return [found.get(row, math.inf) for row in rows]

    def rank(self, drafts: Sequence[Draft], request: Request) -> list[float]:
        return [-value for value in self([draft.text for draft in drafts])]

    def _load(self, device: str) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM

        folder = find_checkpoint(self._name)
        with loading(self._name):
            model = load_weights(AutoModelForCausalLM, folder, "language modelling")
            return load_tokenizer(folder), model.to(device).eval()


def _prefixes(row: Prefix) -> Iterator[Prefix]:
    return (row[:end] for end in range(1, len(row)))


def _groups(rows: Sequence[Prefix]) -> Iterator[list[Prefix]]:
    """The distinct texts that have tokens, with those that start alike side by side."""
    group: list[Prefix] = []
    prefixes: set[Prefix] = set()
    for row in sorted({row for row in rows if len(row) > 1}):
        group.append(row)
        prefixes.update(_prefixes(row))
        if len(prefixes) >= _MAX_TOKENS:
            yield group
            group, prefixes = [], set()
    if group:
        yield group


@torch.inference_mode()
def _perplexities(model: Any, rows: Sequence[Prefix]) -> list[float]:
    """Beams share most of their tokens, so the texts are run as one tree, in which a token sees its path."""
    places = {p: place for place, p in enumerate(dict.fromkeys(p for row in rows for p in _prefixes(row)))}
    mask = torch.full((len(places), len(places)), -math.inf, dtype=model.dtype)
    for prefix, place in places.items():
        mask[place, [*map(places.__getitem__, _prefixes(prefix)), place]] = 0
    logits = model(
        input_ids=torch.tensor([[prefix[-1] for prefix in places]], device=model.device),
        position_ids=torch.tensor([[len(prefix) - 1 for prefix in places]], device=model.device),
        attention_mask=mask[None, None].to(model.device),
        use_cache=False,
    ).logits
    scores = logits[0].float().log_softmax(-1)
    return [math.exp(-scores[[places[p] for p in _prefixes(row)], list(row[1:])].mean()) for row in rows]
