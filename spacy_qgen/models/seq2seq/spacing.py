"""Placeholders as single tokens of a vocabulary."""

from collections.abc import Iterable
from typing import Any

import regex
import torch

from ...delex.placeholders import PLACEHOLDER

_GLUED = regex.compile(rf"(?<=[\w,.?!:;&\]])(?={PLACEHOLDER.pattern})")
_LOOSE = regex.compile(rf"""(?<={PLACEHOLDER.pattern}) (?=[,.?!:;)\]%/”]|['’]?s\b|['’"](?![\w\[])|-[\w\[])""")


def add_placeholders(module: Any, tokenizer: Any, placeholders: Iterable[str]) -> None:
    """Give each its own token, whose vectors start as the mean of those of its words."""
    from transformers import AddedToken

    known = tokenizer.get_added_vocab()
    new = [placeholder for placeholder in placeholders if placeholder not in known]
    if not new:
        return
    words = (" " + placeholder[1:-1].lower().replace("_", " ") for placeholder in new)
    pieces = [tokenizer.encode(each, add_special_tokens=False) for each in words]
    tokenizer.add_tokens([AddedToken(placeholder, lstrip=True, normalized=False) for placeholder in new])
    if len(tokenizer) > len(module.get_input_embeddings().weight):
        _grow(module, len(tokenizer))
    with torch.no_grad():
        for layer in (module.get_input_embeddings(), module.get_output_embeddings()):
            rows = torch.stack([layer.weight[ids].mean(0) for ids in pieces])
            layer.weight[tokenizer.convert_tokens_to_ids(new)] = rows


def _grow(module: Any, size: int) -> None:
    head = module.get_output_embeddings().weight
    own = None if head is module.get_input_embeddings().weight else head.detach().clone()
    module.resize_token_embeddings(size, mean_resizing=False)
    # Resizing ties the output layer to the embeddings, and so throws Flan-T5's own away.
    if own is not None:
        rows = torch.cat([own, own.new_zeros(size - len(own), own.shape[1])])
        module.get_output_embeddings().weight = torch.nn.Parameter(rows)


def respace(draft: str) -> str:
    """An added token swallows the space before it, and SentencePiece puts one after it."""
    return _LOOSE.sub("", _GLUED.sub(" ", draft))
