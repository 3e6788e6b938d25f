"""What a model is shown of a chunk: a few numbered lines, each of which knows its place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..reading.clean import CleanText
from ..reading.document import Document
from ..text.sentences import split
from ..text.tokens import count_words
from .bm25 import stems
from .chunks import Chunk
from .parts import code_in

_CODE_CHARS = 260
LEAST_WORDS = 8  # of prose, for there to be something to ask
_LINK = regex.compile(
    r"(?<![\w\])])\[([^][]*\p{L}[^][]*)\]\[[\w .-]*\]"
)  # whose definition is in another chunk
_IMPORT = regex.compile(r"(?m)^(?:>>> )?[ \t]*(?:from \S+ )?import .*|^[ \t]*(?:>>>|\.\.\.|\$) ")


class Line(NamedTuple):
    """A sentence without its markup, or the start of a code block. The offsets index the chunk's text."""

    start: int
    end: int
    text: str
    is_code: bool = False


@dataclass(frozen=True)
class Excerpt:
    place: int  # its chunk's, in the corpus
    topic: str
    lines: tuple[Line, ...]

    @property
    def numbered(self) -> str:
        return "\n".join(f"{number}. {line.text}" for number, line in enumerate(self.lines, 1))

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def titled(self) -> str:
        return f"{self.topic}: {self.text}" if self.topic else self.text


def lines_of(chunk: Chunk) -> list[Line]:
    code = code_in(chunk.text, chunk.is_markdown)
    lines = [Line(*_tight(chunk.text, start, end), _on_a_line(own), True) for start, end, own in code if own]
    clean = CleanText(Document(chunk.id, chunk.text, is_markdown=chunk.is_markdown))
    for sentence in split(clean.text, chunk.lang):
        start, end = clean.back(sentence.start, sentence.end)
        is_heading = sentence.kind == "heading" and clean.text[: sentence.start].endswith("# ")
        if not (is_heading and chunk.title) and not any(a <= start < b for a, b, _ in code):
            lines.append(
                Line(
                    *_tight(chunk.text, start, end),
                    _LINK.sub(r"\1", clean.text[sentence.start : sentence.end]),
                )
            )
    return sorted(lines)


def _tight(text: str, start: int, end: int) -> tuple[int, int]:
    """Without space at its ends, and with the marks that open its first word or close its last."""
    own = text[start:end]
    start, end = start + len(own) - len(own.lstrip()), start + len(own.rstrip())
    return len(text[:start].rstrip("`*_[")), len(text) - len(text[end:].lstrip("`*_"))


def _on_a_line(code: str) -> str:
    rows = filter(None, map(str.strip, _IMPORT.sub("", code).splitlines()))
    return "Code: " + shorten(" ¶ ".join(rows) or code, _CODE_CHARS, placeholder=" …")


def windows(lines: Sequence[Line], size: int) -> Iterator[tuple[Line, ...]]:
    """The lines in runs of at most `size` characters."""
    first = length = 0
    for place, line in enumerate(lines):
        if length and length + len(line.text) > size:
            yield tuple(lines[first:place])
            first, length = place, 0
        length += len(line.text)
    if lines:
        yield tuple(lines[first:])


def best_window(
    lines: Sequence[Line], about: str, size: int, lang: LanguageRules = ENGLISH
) -> tuple[Line, ...]:
    """The run of lines that has the most words of `about`."""
    wanted = set(stems(about, lang))
    shared = {line: wanted.intersection(stems(line.text, lang)) for line in lines}
    starts = [place for place, line in enumerate(lines) if shared[line] or not place]
    # A line or two earlier, where there is room, since they say what the first line speaks of.
    runs = (next(windows(lines[max(start - back, 0) :], size), ()) for start in starts for back in (1, 0))
    return max(runs, key=lambda run: len(set().union(*map(shared.__getitem__, run))), default=())


def has_prose(lines: Iterable[Line]) -> bool:
    return sum(count_words(line.text) for line in lines if not line.is_code) >= LEAST_WORDS
