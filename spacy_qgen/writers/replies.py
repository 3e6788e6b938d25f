"""Reading the items out of a chat model's reply, however it numbers and marks them up."""

import math
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

import regex

from ..models.chat import Reply

_THOUGHT = regex.compile(r"(?s)<think>.*?(?:</think>|\Z)")
_LISTED = regex.compile(r"(?m)^[ \t]*(?:[-*•]|\(?[\dA-Fa-f][.)])[ \t]+(.+)")
_BOLD = regex.compile(r"(?<=[(,] ?)\*\*(?=\w+ ?[,)])(*SKIP)(*FAIL)|\*\*")  # but not the stars of f(**options)
_LINE = regex.compile(
    r"(?im)^[ \t*_#>-]*(?:\d+[.)][ *_]*)?"
    r"(?P<field>Q(?:uestion)?|A(?:nswer)?|E(?:vidence)?|X|Explanation) ?\d*[*_]*:[*_]*[ \t]*(?P<value>.*)"
)


class Written(NamedTuple):
    question: str
    answer: str
    evidence: str  # the numbers of sentences, or a quotation
    explanation: str = ""


def items_in(reply: Reply) -> Iterator[Written]:
    """Each item has a Q line, and its A, E and X lines before or after it."""
    groups: list[dict[str, str]] = []
    for line in _LINE.finditer(whole_lines(reply)):
        field = "X" if "x" in line["field"].lower() else line["field"][0].upper()
        if not groups or field in groups[-1]:
            groups.append({})
        groups[-1][field] = " ".join(_BOLD.sub("", line["value"]).split())
    for group in groups:
        if group.get("Q"):
            yield Written(group["Q"], group.get("A", ""), group.get("E", ""), group.get("X", ""))


def lines_in(reply: Reply) -> list[str]:
    """Those of a list. A reply with no marks is a list of bare lines."""
    text = whole_lines(reply).replace("**", "")
    lines = _LISTED.findall(text) or text.splitlines()
    return [" ".join(line.split()) for line in lines if line.strip() and not line.rstrip().endswith(":")]


def whole_lines(reply: Reply) -> str:
    text = _THOUGHT.sub("", reply.text)
    return text.rpartition("\n")[0] if reply.is_cut else text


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
