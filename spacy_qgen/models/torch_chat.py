"""A chat model through `transformers.generate`: for a GPU, and for architectures with no int8 conversion."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, LogitsProcessor, LogitsProcessorList

from .chat import Prompt, Reply
from .chat_tokens import ChatTokens
from .hub import quiet


class TorchChat:
    def __init__(self, name: str, folder: Path, device: str, dtype: str, batch_size: int) -> None:
        self.name = name
        self._batch_size = batch_size
        self._tokens = ChatTokens(folder)
        model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
        self._model = model.to(device)

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        ids = [self._tokens.encode(prompt) for prompt in prompts]
        replies = [Reply("")] * len(prompts)
        for limit in {prompt.max_tokens for prompt in prompts}:
            order = [n for n, prompt in enumerate(prompts) if ids[n] and prompt.max_tokens == limit]
            order.sort(key=lambda n: len(ids[n]))
            for start in range(0, len(order), self._batch_size):
                batch = order[start : start + self._batch_size]
                for n, written in zip(batch, self._write([ids[n] for n in batch], limit), strict=True):
                    replies[n] = self._tokens.decode(written, len(ids[n]))
        return replies

    def _write(self, batch: list[list[int]], limit: int) -> list[list[tuple[int, float]]]:
        width, pad, device = max(map(len, batch)), self._tokens.ends[0], self._model.device
        ids = [[pad] * (width - len(row)) + row for row in batch]
        mask = [[0] * (width - len(row)) + [1] * len(row) for row in batch]
        best = _BestScores()
        with quiet():
            output = self._model.generate(
                input_ids=torch.tensor(ids, device=device),
                attention_mask=torch.tensor(mask, device=device),
                logits_processor=LogitsProcessorList([best]),
                max_new_tokens=limit,
                eos_token_id=self._tokens.ends,
                pad_token_id=pad,
                # A checkpoint's own settings may say otherwise.
                do_sample=False,
                repetition_penalty=1.0,
                use_cache=True,
            )
        rows = zip(output[:, width:].tolist(), torch.stack(best.steps, 1).tolist(), strict=True)
        return [list(zip(tokens, scores, strict=False)) for tokens, scores in rows]


class _BestScores(LogitsProcessor):
    """Notes the log-probability of each greedy choice. `output_scores` would keep the whole vocabulary's."""

    def __init__(self) -> None:
        self.steps: list[torch.Tensor] = []

    def __call__(self, input_ids: torch.LongTensor, scores: torch.FloatTensor) -> torch.FloatTensor:
        self.steps.append(scores.log_softmax(1).amax(1))
        return scores
