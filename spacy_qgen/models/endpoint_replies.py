"""Reading a chat completion, from any of the servers that write one."""

import codecs
import json
from dataclasses import dataclass
from typing import Any

from .chat import Reply

_OPEN, _CLOSE = "<think>", "</think>"
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class Completion:
    reply: Reply  # without the thoughts
    has_thought: bool = False
    is_malformed: bool = False


def read_completion(body: bytes) -> Completion:
    try:
        data = json.loads(body.decode(errors="replace"))
        choice = data["choices"][0]
        message, end = choice["message"], choice.get("finish_reason")
        content = _content(message.get("content") or "")
    except _WRONG_SHAPE:
        return Completion(Reply(""), is_malformed=True)
    answer = _after_thought(content)
    text = "" if message.get("refusal") or end == "content_filter" else answer
    is_cut = end == "length"
    has_thought = bool(
        answer != content
        or message.get("reasoning_content")
        or message.get("reasoning")
        or _count(data, "completion_tokens_details", "reasoning_tokens")
        or (is_cut and not content)  # some servers hide every sign of it
    )
    counts = _count(data, "prompt_tokens"), _count(data, "completion_tokens")
    return Completion(Reply(text, is_cut, _tokens(choice, text), *counts), has_thought)


def _content(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return str(content.encode(errors="replace").decode())  # JSON can hold half a surrogate pair


def _after_thought(content: str) -> str:
    """Some chat templates open the block themselves, so that only its end is in the reply."""
    thought, close, rest = content.partition(_CLOSE)
    if thought.lstrip().startswith(_OPEN) or (close and _OPEN not in thought):
        return rest.lstrip()
    return content


def _count(data: Any, *keys: str) -> int:
    for key in ("usage", *keys):
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, int) else 0


def _tokens(choice: Any, text: str) -> tuple[tuple[str, float], ...]:
    """The pieces that spell `text`. Servers also list those of the thoughts, and the end token."""
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode  # a character may span two tokens
    try:
        pieces = [
            (decode(bytes(each.get("bytes") or each["token"].encode())), float(each["logprob"]))
            for each in choice["logprobs"]["content"]
        ]
    except _WRONG_SHAPE:
        return ()
    start = "".join(piece for piece, _ in pieces).rfind(text)
    if start < 0 or not text:
        return ()
    kept, place = [], -start
    for piece, score in pieces:
        end = place + len(piece)
        if place < len(text) and (place >= 0 or end > 0):
            kept.append((text[max(place, 0) : end], score))
        place = end
    return tuple(kept)
