"""Reading the items out of a chat model's reply, however it numbers and marks them up."""

import math
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

import regex

from ..models.chat import Reply

_THOUGHT = regex.compile(r"(?s)<think>.*?(?:</think>|\Z)")
_LINE = regex.compile(
    r"(?im)^[ \t*_#>-]*(?:\d+[.)][ *_]*)?(?P<field>Q(?:uestion)?|A(?:nswer)?|E(?:vidence)?) ?\d*[*_]*:[*_]*"
    r"[ \t]*(?P<value>.*)"
)


class Written(NamedTuple):
    question: str
    answer: str
    evidence: str  # the numbers of sentences, or a quotation


def items_in(reply: Reply) -> Iterator[Written]:
    """Each item has a Q line, and its A and E lines before or after it."""
    text = _THOUGHT.sub("", reply.text)
    if reply.is_cut:
        text = text.rpartition("\n")[0]
    groups: list[dict[str, str]] = []
    for line in _LINE.finditer(text):
        field = line["field"][0].upper()
        if not groups or field in groups[-1]:
            groups.append({})
        groups[-1][field] = " ".join(line["value"].replace("**", "").split())
    for group in groups:
        if group.get("Q"):
            yield Written(group["Q"], group.get("A", ""), group.get("E", ""))


def likelihood(reply: Reply, part: str) -> float | None:
    """How probable the model found a token in that part of its reply, on average, if it says."""
    start = "".join(token for token, _ in reply.tokens).find(part)
    if start < 0:
        return None
    ends = accumulate(len(token) for token, _ in reply.tokens)
    values = [
        value
        for (token, value), end in zip(reply.tokens, ends, strict=True)
        if start < end and end - len(token) < start + len(part)
    ]
    return math.exp(fmean(values))
