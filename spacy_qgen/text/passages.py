"""Gathering a document's sentences into passages that a model can read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex
from spacy.tokens import Doc

from ..lang.en.words import stem
from ..question import Entity
from .blocks import MARKER, find_blocks
from .cleaning import tidy
from .compare import content_words
from .edits import Edit, Edited
from .sentences import sentences_of

Span = tuple[int, int]

PASSAGE_CHARS = 1000
# Of a passage, for an untuned generator, which costs by the token. At 300, a judge accepts fewer questions.
PROMPT_CHARS = 450
_SHORT_PASSAGE_CHARS = 200  # a shorter paragraph leans on the one before it


@dataclass(frozen=True)
class Passage:
    """A span of the document, and the same on one line, which is what models read."""

    start: int
    end: int
    source: str
    line: Edited
    entities: Sequence[Entity]  # with document offsets

    def on_line(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the document stands in `line`."""
        return self.line.forward(max(start - self.start, 0), end - self.start)


def entities_of(doc: Doc) -> list[Entity]:
    """`doc.ents`, less the whitespace that NER leaves on their ends."""
    entities = []
    for span in doc.ents:
        if text := span.text.strip():
            start = span.start_char + span.text.index(text)
            entities.append(Entity(text, span.label_, start, start + len(text)))
    return entities


class Outline:
    """A document's sentences and entities, from which passages are cut on demand."""

    def __init__(self, doc: Doc) -> None:
        self.text = doc.text
        self.sentences = sentences_of(doc)
        self.entities = entities_of(doc)

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=lambda sentence: sentence.start) - 1, 0)

    def spans(self, start: int, end: int) -> list[Span]:
        """The sentences that a span touches."""
        touched = self.sentences[self.sentence_at(start) : self.sentence_at(end - 1) + 1]
        return [(sentence.start, sentence.end) for sentence in touched]

    def line(self, start: int, end: int) -> str:
        """A span's sentences on one line."""
        return self.around(start, end, 0).line.text

    def headings(self, offset: int) -> list[Span]:
        """The document's title, and the heading that an offset stands under."""
        above = self._headings[: bisect_right(self._headings, offset, key=lambda span: span[0])]
        title = [span for span in above[:1] if self.sentence_at(span[0]) == 0]
        return list(dict.fromkeys([*title, *above[-1:]]))

    def uses_word(self, key: str) -> bool:
        """Whether the document has a word in lower case, in the singular or the plural."""
        return stem(key) in self._stems

    def closest(self, text: str) -> tuple[int, int]:
        """The first of the sentences that share the most words with `text`."""
        wanted = content_words(text)
        shared = [len(wanted & own) for own in self._words]
        sentence = self.sentences[shared.index(max(shared))]
        return sentence.start, sentence.end

    def around(self, start: int, end: int, limit: int = PASSAGE_CHARS, is_wide: bool = False) -> Passage:
        """A span's sentences, and as much of their paragraph (if wide, their section) as fits in `limit`."""
        first, last = self.sentence_at(start), self.sentence_at(end - 1)
        while True:
            size = last - first
            if self._may_grow(first, last, first - 1, limit, is_wide):
                first -= 1
            if self._may_grow(first, last, last + 1, limit, is_wide):
                last += 1
            if last - first == size:
                return self._passage(first, last, start, end)

    def passages(self) -> Iterator[tuple[int, int]]:
        """Spans that cover the document once, each a paragraph or a part of one."""
        first = 0
        while first < len(self.sentences):
            last = first
            while self._may_grow(first, last, last + 1, PASSAGE_CHARS):
                last += 1
            yield self.sentences[first].start, self.sentences[last].end
            first = last + 1

    @cached_property
    def _headings(self) -> list[Span]:
        blocks = [(start, end) for start, end, kind in find_blocks(self.text) if kind == "heading"]
        markers = (MARKER.match(self.text, *block) for block in blocks)
        return [
            (marker.end() if marker else start, end)
            for marker, (start, end) in zip(markers, blocks, strict=True)
        ]

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, set(regex.findall(r"(?<![\w./@])\p{Ll}+\b", self.text))))

    @cached_property
    def _words(self) -> list[frozenset[str]]:
        return [content_words(self.text[sentence.start : sentence.end]) for sentence in self.sentences]

    def _may_grow(self, first: int, last: int, new: int, limit: int, is_wide: bool = False) -> bool:
        if not 0 <= new < len(self.sentences):
            return False
        added, edge = self.sentences[new], self.sentences[first if new < first else last]
        start, end = self.sentences[first].start, self.sentences[last].end
        if max(end, added.end) - min(start, added.start) > limit or added.section != edge.section:
            return False
        leans_back = new < first and end - start < _SHORT_PASSAGE_CHARS
        return is_wide or leans_back or added.paragraph == edge.paragraph

    def _passage(self, first: int, last: int, start: int, end: int) -> Passage:
        sentences = self.sentences[first : last + 1]
        start, end = min(start, sentences[0].start), max(end, sentences[-1].end)
        edits = [
            Edit(before.end - start, after.start - start, before.joint)
            for before, after in pairwise(sentences)
        ]
        source = self.text[start:end]
        for sentence in sentences:
            edits += tidy(source, sentence.start - start, sentence.end - start)
        low = bisect_left(self.entities, start, key=lambda entity: entity.start)
        high = bisect_right(self.entities, end, key=lambda entity: entity.end)
        return Passage(start, end, source, Edited(source, edits), self.entities[low:high])
