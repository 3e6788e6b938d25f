"""Gathering a document's sentences into passages that a model can read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex
from spacy.tokens import Doc

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..question import Entity
from .aids import Aids, find_aids
from .asides import find_asides
from .blocks import find_blocks
from .cleaning import tidy
from .compare import content_words
from .edits import Edit, Edited
from .index import Index
from .layout import Layout
from .layout import Span as Span
from .lookup import Lookup
from .plain_facts import entities_in
from .sentences import Sentence, sentences_of

PASSAGE_CHARS = 1000
# Of a passage, for an untuned generator, which costs by the token. At 300, a judge accepts fewer questions.
PROMPT_CHARS = 450
_FARTHEST_LEAD = 3000  # a passage spans the items between its own and their heading
_SHORT_PASSAGE_CHARS = 200  # a shorter paragraph leans on the one before it


@dataclass(frozen=True)
class Passage:
    """A span of the document, and the same on one line, which is what models read."""

    start: int
    end: int
    source: str
    line: Edited
    entities: Sequence[Entity]  # with document offsets
    sentences: Sequence[Span] = ()  # those on its line, which may skip some of the span's

    def on_line(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the document stands in `line`."""
        return self.line.forward(max(start - self.start, 0), end - self.start)

    def shows(self, start: int, end: int) -> bool:
        """Whether `line` has a span."""
        is_skipped = any(a <= start and end <= b for (_, a), (b, _) in pairwise(self.sentences))
        return self.start <= start and end <= self.end and not is_skipped


def entities_of(doc: Doc) -> list[Entity]:
    """`doc.ents`, less the whitespace that NER leaves on their ends."""
    entities = []
    for span in doc.ents:
        if text := span.text.strip():
            start = span.start_char + span.text.index(text)
            entities.append(Entity(text, span.label_, start, start + len(text)))
    return entities


def entities_for(doc: Doc, lang: LanguageRules, is_annotated: bool, is_wary: bool = False) -> list[Entity]:
    """The pipeline's, if it can read the language. Few pipelines but English ones mark numbers."""
    if lang is ENGLISH:
        return entities_of(doc)
    plain = entities_in(doc.text, lang, is_wary)
    if not (is_annotated and doc.has_annotation("ENT_IOB")):
        return plain
    own, taken = entities_of(doc), bytearray(len(doc.text))
    for each in own:
        taken[each.start : each.end] = b"\1" * (each.end - each.start)
    numbers = (each for each in plain if each.label != "NAME" and 1 not in taken[each.start : each.end])
    return sorted([*own, *numbers], key=lambda each: each.start)


class Outline:
    """A document's sentences and entities, from which passages are cut on demand."""

    def __init__(self, doc: Doc, lang: LanguageRules = ENGLISH, is_annotated: bool = True) -> None:
        """Without `is_annotated`, the Doc's entities and tags are those of a model for another language."""
        self.text = doc.text
        self.lang = lang
        self.is_annotated = is_annotated
        self.sentences = sentences_of(doc, lang)
        self.entities = entities_for(doc, lang, is_annotated)

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=lambda sentence: sentence.start) - 1, 0)

    def spans(self, start: int, end: int) -> list[Span]:
        """The sentences that a span touches."""
        touched = self.sentences[self.sentence_at(start) : self.sentence_at(end - 1) + 1]
        return [(sentence.start, sentence.end) for sentence in touched]

    def line(self, start: int, end: int) -> str:
        """A span's sentences on one line."""
        return self.around(start, end, 0).line.text

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.text)

    @cached_property
    def aids(self) -> Aids:
        return find_aids(self.text, list(find_blocks(self.text)), self.lang)

    @cached_property
    def index(self) -> Index:
        return Index(self.text, lang=self.lang)

    @cached_property
    def lookup(self) -> Lookup:
        """Of the sentences. One that states nothing has no words there."""
        spans = (slice(each.start, each.end) for each in self.sentences)
        return Lookup((self.text[span] if 0 in self.asides[span] else "" for span in spans), self.lang)

    @cached_property
    def asides(self) -> bytearray:
        """1 for each character that states nothing to ask about."""
        marks = bytearray(len(self.text))
        names = (name for each in self.sentences for name in self._column_names(each))
        for start, end in (
            *(aside[:2] for aside in find_asides(self.text, self.sentences, self.lang)),
            *names,
        ):
            marks[start:end] = b"\1" * (end - start)
        return marks

    def headings(self, offset: int) -> list[Span]:
        """The document's title, the heading that an offset stands under, and what leads into its list."""
        return list(dict.fromkeys([*self.layout.headings(offset), *self.leads(offset)]))

    def leads(self, offset: int) -> list[Span]:
        """What a list item stands under. A paragraph counts only for a last sentence that opens the list."""
        blocks = (self.spans(*lead) for lead in self.layout.leads(offset))
        return [own[-1] for own in blocks if len(own) == 1 or self.text[own[-1][1] - 1] not in ".!?"]

    def uses_word(self, key: str) -> bool:
        """Whether the document has a word in lower case, in the singular or the plural."""
        return self.lang.stem(key) in self._stems

    def closest(self, text: str) -> tuple[int, int]:
        """The first of the sentences that share the most words with `text`."""
        wanted = content_words(text, self.lang)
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
                return self._passage(self.sentences[first : last + 1], start, end)

    def of_sentences(self, spans: Sequence[Span]) -> Passage:
        return self._passage([self.sentences[self.sentence_at(start)] for start, _ in spans], *spans[0])

    def structured(self, passage: Passage, offset: int) -> Passage:
        """For a list item, with what it stands under. For a table's cell, without the other rows."""
        if not (self.sentences and (item := self.layout.item(offset))):
            return passage
        own = self.spans(*item) if self.layout.cells(offset) else passage.sentences
        leads = (*self.layout.headings(offset)[-1:], *self.leads(offset))
        near = sorted({lead for lead in leads if 0 < own[0][0] - lead[0] <= _FARTHEST_LEAD})
        places = dict.fromkeys(self.sentence_at(start) for start, _ in (*near, *own))
        return self._passage([self.sentences[place] for place in places], offset, offset)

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
    def _stems(self) -> set[str]:
        return set(map(self.lang.stem, set(regex.findall(r"(?<![\w./@])\p{Ll}+\b", self.text))))

    @cached_property
    def _words(self) -> list[frozenset[str]]:
        return [
            content_words(self.text[sentence.start : sentence.end], self.lang) for sentence in self.sentences
        ]

    def _column_names(self, sentence: Sentence) -> list[Span]:
        cells = self.layout.cells(sentence.start) if sentence.kind == "item" else ()
        names = ((start - len(f"{name}: "), start) for name, _, start, _ in cells if name[:1].isalpha())
        return [name for name in names if sentence.start <= name[0] and name[1] <= sentence.end]

    def _may_grow(self, first: int, last: int, new: int, limit: int, is_wide: bool = False) -> bool:
        if not 0 <= new < len(self.sentences):
            return False
        added, edge = self.sentences[new], self.sentences[first if new < first else last]
        start, end = self.sentences[first].start, self.sentences[last].end
        if max(end, added.end) - min(start, added.start) > limit or added.section != edge.section:
            return False
        leans_back = new < first and end - start < _SHORT_PASSAGE_CHARS
        return is_wide or leans_back or added.paragraph == edge.paragraph

    def _passage(self, sentences: Sequence[Sentence], start: int, end: int) -> Passage:
        """Its line leaves out whatever stands between the sentences."""
        start, end = min(start, sentences[0].start), max(end, sentences[-1].end)
        edits = [
            Edit(before.end - start, after.start - start, before.joint)
            for before, after in pairwise(sentences)
        ]
        # With its capital, a model and the guard take a column's heading for a name: "the Aurora Ferry".
        names = (name for sentence in sentences for name in self._column_names(sentence))
        plain = (Edit(a - start, b - start, self.lang.uncapitalized(self.text[a:b])) for a, b in names)
        source = Edited(self.text[start:end], plain).text
        for sentence in sentences:
            edits += tidy(source, sentence.start - start, sentence.end - start)
        low = bisect_left(self.entities, start, key=lambda entity: entity.start)
        high = bisect_right(self.entities, end, key=lambda entity: entity.end)
        spans = [sentence[:2] for sentence in sentences]
        return Passage(start, end, source, Edited(source, edits), self.entities[low:high], spans)
