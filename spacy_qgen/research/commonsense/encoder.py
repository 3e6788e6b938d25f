"""Frozen RoBERTa, through spacy-transformers."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...errors import QGenError
from ...models.hub import check_tokenizer, find_checkpoint, loading, quiet
from ...models.process import PerProcess
from ...protocols import Request
from .cache import Cache


class Encoder:
    def __init__(self, name: str, cache: Cache) -> None:
        self._name = name
        self._cache = cache
        self._model = PerProcess(self._load)

    def contexts(self, requests: Sequence[Request], device: str) -> torch.Tensor:
        """e_ac of "[CLS] passage [SEP] answer [SEP]": the mean of all tokens, and that of the answer's."""
        tokenizer = self._model.get(device).tokenizer
        return self._means([_joined(each, tokenizer) for each in requests], device)

    def questions(self, texts: Sequence[str], device: str) -> torch.Tensor:
        """Φ(y): the mean of each text's tokens."""
        return self._means(texts, device).chunk(2, 1)[0]

    def samples(self, texts: Sequence[str], device: str) -> torch.Tensor:
        """Φ(y) of questions that will not come again, and so are not cached."""
        return self._run(list(texts), device).chunk(2, 1)[0]

    @torch.no_grad()
    def words(self, texts: Sequence[str], device: str) -> torch.Tensor:
        """The mean word embedding of each phrase, which takes no pass through the layers."""
        model = self._model.get(device)
        table = model.transformer.get_input_embeddings().weight
        if not texts:
            return table[:0]
        rows = model.tokenizer(
            [f" {text}" for text in texts], add_special_tokens=False, verbose=False
        ).input_ids
        ids = torch.tensor([each for row in rows for each in row], dtype=torch.long, device=device)
        starts = torch.tensor([0, *accumulate(map(len, rows[:-1]))], device=device)
        means = torch.nn.functional.embedding_bag(ids, table, starts)
        return torch.nn.functional.layer_norm(means, means.shape[1:])

    def size(self, device: str) -> int:
        return int(self._model.get(device).get_dim("nO"))

    def _means(self, texts: Sequence[str], device: str) -> torch.Tensor:
        return torch.stack(self._cache.tensors(self._name, texts, lambda new: self._run(new, device))).to(
            device
        )

    def _run(self, texts: list[str], device: str) -> torch.Tensor:
        model, vocab = self._model.get(device), Vocab()
        with quiet():
            batch = model.predict([Doc(vocab, words=[text], spaces=[False]) for text in texts])
        states = batch.model_output.last_hidden_state
        tokens = torch.as_tensor(batch.wordpieces.attention_mask, device=device) > 0
        ends = torch.as_tensor(batch.wordpieces.input_ids, device=device) == model.tokenizer.sep_token_id
        last_part = tokens & (ends.flip(1).cumsum(1).flip(1) == 1)
        means = [
            (states * m[..., None]).sum(1) / m.sum(1, keepdim=True).clamp(1) for m in (tokens, last_part)
        ]
        return torch.cat(means, 1)

    def _load(self, device: str) -> Any:
        try:
            from spacy_transformers import TransformerModel
            from spacy_transformers.span_getters import get_doc_spans
        except ImportError as error:
            raise QGenError(
                "The commonsense model needs spacy-transformers: install spacy-qgen[commonsense]."
            ) from error
        folder = find_checkpoint(self._name)
        # RoBERTa's unused pooler gets random weights, which must not shift a seeded run.
        with loading(self._name), torch.random.fork_rng(devices=[]):
            check_tokenizer(folder)
            model: Any = TransformerModel(str(folder), get_doc_spans, {}, {}).initialize()
            if model.tokenizer.sep_token is None:
                raise ValueError("it is not an encoder such as RoBERTa.")
        model.transformer.to(device)
        return model


def _joined(request: Request, tokenizer: Any) -> str:
    """A passage that is too long is cut here, since spacy-transformers would cut the answer."""
    passage, ending = request.passage, f"{tokenizer.sep_token} {request.answer_text}"
    room = max(tokenizer.model_max_length - len(tokenizer.encode(ending, verbose=False)), 0)
    tokens = tokenizer(passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    end = tokens.offset_mapping[room][0] if len(tokens.input_ids) > room else len(passage)
    return passage[:end].rstrip() + ending
