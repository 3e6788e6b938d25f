"""Reading the items out of a chat model's reply, however it numbers and marks them up."""

from collections.abc import Iterator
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
