"""The entity table: which placeholder stands for which text."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

from ..text.edits import Edit

# Loose about case and spacing, since models do not always copy a placeholder as it was given.
PLACEHOLDER = regex.compile(r"\[ ?(\p{L}[\w-]{0,40}?)[ _]?([0-9]{1,9}) ?\]")
MODEL_TOKEN = regex.compile(
    r"</?(?:s|pad|unk|sep|hl|n|mask(?:_\d+)?|unk_\d+|extra_id_\d+)>|<\|\w+\|>|\[(?:CLS|SEP|PAD|UNK|MASK|HL)\]"
    r"|[⁇▁\ufffd]"
)


class Mention(NamedTuple):
    """A span to mask, and the word in its placeholder."""

    start: int
    end: int
    tag: str


def _key(match: regex.Match[str]) -> tuple[str, int]:
    return match[1].lower(), int(match[2])


class Table:
    """Numbers the mentions of a text by first appearance. Equal texts share a placeholder."""

    def __init__(self, text: str, mentions: Iterable[Mention]) -> None:
        # A text that itself says "[Name 0]" keeps it: that placeholder is never handed out.
        self._taken = {_key(match) for match in PLACEHOLDER.finditer(text)}
        self._counts: Counter[str] = Counter()
        self._texts: dict[tuple[str, int], str] = {}
        self.placeholders: dict[str, str] = {}  # by the text they stand for
        self.edits = [Edit(start, end, self.add(text[start:end], tag)) for start, end, tag in mentions]

    def add(self, text: str, tag: str) -> str:
        """The placeholder of `text`, a new one if it has none yet."""
        if text not in self.placeholders:
            kind = tag.lower()
            while (kind, self._counts[kind]) in self._taken:
                self._counts[kind] += 1
            self._taken.add((kind, self._counts[kind]))
            self._texts[kind, self._counts[kind]] = text
            self.placeholders[text] = f"[{tag} {self._counts[kind]}]"
        return self.placeholders[text]

    def restore(self, text: str) -> str:
        """Put the entities back. An unknown placeholder stays, for the guard to reject."""
        return PLACEHOLDER.sub(lambda match: self._texts.get(_key(match), match[0]), text)
