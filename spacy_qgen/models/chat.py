"""What a chat model is to the rest of the package: messages in, text out. It knows nothing of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

Message = dict[str, str]  # "role" and "content"


@dataclass(frozen=True)
class Prompt:
    """Prompts for one job share all messages but the last, which a runtime may cache."""

    messages: Sequence[Message]
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut: bool = False  # it ended at the limit of tokens
    tokens: Sequence[tuple[str, float]] = ()  # each piece of `text` and its log-probability, where known
    prompt_tokens: int = 0
    reply_tokens: int = 0


@runtime_checkable
class ChatModel(Protocol):
    name: str

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """The greedy reply to each prompt, empty where that prompt alone failed, as when it is too long.

        Whatever would fail every prompt, such as an outage, raises QGenError.
        """
