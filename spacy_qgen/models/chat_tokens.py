"""Messages to a checkpoint's tokens, and its tokens to a reply."""

import re
from collections.abc import Sequence
from pathlib import Path

from transformers import AutoConfig, GenerationConfig

from .chat import Message, Prompt, Reply
from .chat_template import MAX_CONTEXT, defuse, undated
from .hub import load_tokenizer


class ChatTokens:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder, trust_remote_code=False)
        if not self._tokenizer.chat_template:
            raise ValueError("it has no chat template. Choose an instruction-tuned model.")
        self._template = undated(self._tokenizer.get_chat_template())
        added = (token for token in self._tokenizer.get_added_vocab() if re.fullmatch(r"[<\[]\S+", token))
        self._markers = re.compile("|".join(map(re.escape, added)) or "(?!)")
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self._context = min(getattr(config, "max_position_embeddings", MAX_CONTEXT), MAX_CONTEXT)
        if (folder / "generation_config.json").exists():
            config = GenerationConfig.from_pretrained(folder)
        ends = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
        self.ends: list[int] = sorted({*ends, self._tokenizer.eos_token_id} - {None})

    def encode(self, prompt: Prompt) -> list[int]:
        """Empty if the prompt leaves no room for its reply."""
        ids = self._encode(prompt.messages)
        return ids if 0 < prompt.max_tokens <= self._context - len(ids) else []

    def prefix(self, prompt: Prompt, ids: list[int]) -> tuple[int, ...]:
        """The start of the prompt's `ids` that does not depend on what its last message says."""
        blank = self._encode([*prompt.messages[:-1], {**prompt.messages[-1], "content": ""}])
        length = 0
        while length < min(len(blank), len(ids) - 1) and blank[length] == ids[length]:
            length += 1
        return tuple(ids[:length])

    def decode(self, written: Sequence[tuple[int, float]], prompt_tokens: int) -> Reply:
        """From tokens and their log-probabilities. Whatever follows an end token is padding."""
        end = next((n for n, (token, _) in enumerate(written) if token in self.ends), len(written))
        ids, text, pieces = [token for token, _ in written], "", []
        for n in range(end):
            longer = self._tokenizer.decode(
                ids[: n + 1], skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
            # A character can span several tokens, and belongs to the last of them.
            piece = str(longer).rstrip("\ufffd")[len(text) :]
            pieces.append((piece, written[n][1]))
            text += piece
        return Reply(text, end == len(written), tuple(pieces), prompt_tokens, min(end + 1, len(written)))

    def _encode(self, messages: Sequence[Message]) -> list[int]:
        text = self._tokenizer.apply_chat_template(
            defuse(messages, self._markers),
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
            chat_template=self._template,
        )
        return self._tokenizer.encode(str(text), add_special_tokens=False, verbose=False)
