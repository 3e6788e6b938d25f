"""The text that the pipeline reads, and the way from its offsets back to the user's text.

Markup, wrapped lines, odd spaces and decomposed accents would each change what a parser and NER find.
Without them, a file gives the same questions however it was saved.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import regex

from ..question import Entity, Evidence, Question
from ..text.blocks import find_blocks, unwrap
from ..text.edits import Edit, Edited
from .document import Document
from .markdown import strip_asides, strip_markup

_NOISE = regex.compile(r"(?P<gone>\x1b\[[\d;]*m|[\x00\u00ad\u200b\ufeff]+)|\P{M}\p{M}+")


class CleanText:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._steps = []
        self.text = document.text
        for step in (
            (_denoise, strip_asides, strip_markup, _unwrap) if document.is_markdown else (_denoise, _unwrap)
        ):
            self._steps.append(Edited(self.text, step(self.text)))
            self.text = self._steps[-1].text

    def answers(self) -> Iterator[dict[str, Any]]:
        """The supplied answers, placed in the clean text."""
        for answer in self._document.answers:
            start, end = answer["start"], answer["end"]
            if start is None or end is None:
                yield {"text": answer["text"]}
                continue
            for step in self._steps:
                start, end = step.forward(start, end)
            yield {"text": self.text[start:end], "start": start}

    def with_page(self, question: Question) -> Question:
        """That of its answer, or else of its context, where the document has pages."""
        if not self._document.pages:
            return question
        start = question.context_start if question.answer_start is None else question.answer_start
        page = self._document.page_at(self._back(start, start + 1)[0])
        return replace(question, meta={**question.meta, "page": page})

    def in_source(self, question: Question) -> Question:
        """The question with the offsets, and the answer's own spelling, of the user's text."""
        source = self._document.text
        places = ((entity.label, *self._back(entity.start, entity.end)) for entity in question.entities)
        entities = tuple(Entity(source[start:end], label, start, end) for label, start, end in places)
        start, end = self._back(question.context_start, question.context_end)
        evidence = tuple(Evidence(*self._back(each.start, each.end)) for each in question.evidence)
        question = replace(
            question, entities=entities, evidence=evidence, context_start=start, context_end=end
        )
        if question.answer_start is None or question.answer_end is None:
            return question
        start, end = self._back(question.answer_start, question.answer_end)
        # A key with markup or a line break would stand out from its distractors, so it keeps its clean form.
        answer = source[start:end]
        if question.choices and answer != question.answer:
            return replace(question, answer_start=None, answer_end=None)
        return replace(question, answer=answer, answer_start=start, answer_end=end)

    def _back(self, start: int, end: int) -> tuple[int, int]:
        for step in reversed(self._steps):
            start, end = step.back(start, end)
        return start, end


def _denoise(text: str) -> Iterator[Edit]:
    for match in _NOISE.finditer(text):
        yield Edit(*match.span(), "" if match["gone"] else unicodedata.normalize("NFC", match[0]))


def _unwrap(text: str) -> Iterator[Edit]:
    """Each block on one line, with a blank line before the next."""
    position = 0
    for block in find_blocks(text):
        yield Edit(position, block.start, "\n\n" if position else "")
        yield from unwrap(text, block.start, block.end)
        position = block.end
    yield Edit(position, len(text), "")
