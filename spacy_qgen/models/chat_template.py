"""What every embedded runtime does before it fills in a model's chat template."""

import re
from collections.abc import Sequence
from datetime import date

from .chat import Message

MAX_CONTEXT = 8192  # tokens of a prompt and its reply; more would take too much memory

_TODAY = date(2025, 7, 1)


def undated(template: str) -> str:
    """Some templates state today's date, and replies must not change with it."""
    return re.sub(r"""strftime_now\((["'])(.*?)\1\)""", lambda call: repr(_TODAY.strftime(call[2])), template)


def defuse(messages: Sequence[Message], markers: re.Pattern[str]) -> list[Message]:
    """Put a space into each control token, such as <|im_end|>, so that it is read as text."""

    def plain(text: str) -> str:
        text = text.encode(errors="replace").decode()  # half a surrogate pair is an error to a tokenizer
        return markers.sub(lambda marker: f"{marker[0][0]} {marker[0][1:]}", text)

    return [{**message, "content": plain(message["content"])} for message in messages]
