"""A run's traffic with a chat model: its count of tokens, and its transcript."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import QGenError
from .chat import ChatModel, Prompt, Reply

_FORMAT = 1


class Usage(NamedTuple):
    prompts: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    def plus(self, other: Sequence[int], sign: int = 1) -> "Usage":
        return Usage(*(own + sign * more for own, more in zip(self, other, strict=True)))


class Conversation:
    """With a `transcript`, each prompt and reply is added to that file, and none is asked for twice."""

    def __init__(self, model: ChatModel, transcript: Path | None = None) -> None:
        self.model = model
        self.usage = Usage()
        self._transcript = transcript

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        rows = [{"model": self.model.name, **asdict(prompt)} for prompt in prompts]
        replies = [self._saved.get(_key(row)) for row in rows]
        new = [place for place, reply in enumerate(replies) if reply is None]
        for place, reply in zip(new, self.model.reply([prompts[p] for p in new]) if new else (), strict=True):
            replies[place] = reply
            self.usage = self.usage.plus((1, reply.prompt_tokens, reply.reply_tokens))
            self._save(rows[place], reply)
        return [reply for reply in replies if reply is not None]

    def _save(self, row: dict[str, Any], reply: Reply) -> None:
        if self._transcript:
            with self._transcript.open("ab", buffering=0) as file:  # one write, so that workers can share it
                file.write(json.dumps({"format": _FORMAT, **row, "reply": asdict(reply)}).encode() + b"\n")
            if reply.text:
                self._saved[_key(row)] = reply

    @cached_property
    def _saved(self) -> dict[bytes, Reply]:
        if self._transcript is None:
            return {}
        try:
            return {key: reply for key, reply in _read(self._transcript) if reply.text}
        except OSError as error:
            raise QGenError(f"Cannot write the transcript {self._transcript}: {error.strerror}.") from error


def _read(path: Path) -> Iterator[tuple[bytes, Reply]]:
    with path.open("a+b") as file:
        file.seek(0)
        line = b"\n"
        for number, line in enumerate(file, 1):
            try:
                row = json.loads(line)
                yield _key(row), Reply(**{each.name: row["reply"][each.name] for each in fields(Reply)})
            except (ValueError, LookupError, TypeError):
                # A line that a kill cut short is passed over. Any other is the user's, and must stay.
                if line.strip() and not line.startswith(b'{"format": 1, "model"'):
                    raise QGenError(
                        f"{path}, line {number}: this is no transcript. Name another file."
                    ) from None
        if not line.endswith(b"\n"):
            file.write(b"\n")


def _key(row: dict[str, Any]) -> bytes:
    return blake2b(json.dumps([row["model"], row["messages"], row["max_tokens"]]).encode()).digest()
