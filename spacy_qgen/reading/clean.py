"""The text that the pipeline reads, and the way from its offsets back to the user's text.

Markup, wrapped lines, odd spaces and decomposed accents would each change what a parser and NER find.
Without them, a file gives the same questions however it was saved.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..question import Entity, Evidence, Question
from ..text.cleaning import denoise, unwrap_blocks
from ..text.edits import Edit, Edited
from ..text.locate import Found, find_within
from .dialects import dialect_edits, formula_edits
from .document import Document
from .formulas.latex import latex_edits
from .markdown import markup_edits
from .terms import terms_among


class CleanText:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._steps: list[Edited] = []
        self.text = document.text
        self._bold = document.bold
        self.left_out = Counter(document.left_out)
        self._edit(denoise(self.text))
        if document.is_markdown:
            self._edit(formula_edits(self.text))
            self._edit(*dialect_edits(self.text))
            edits, left_out, bold = markup_edits(self.text)
            self._edit(edits, left_out)
            self._bold = bold
        else:
            self._edit(latex_edits(self.text))
        self._edit(unwrap_blocks(self.text))

    def answers(self) -> Iterator[dict[str, Any]]:
        """The supplied answers, placed in the clean text."""
        for answer in self._document.answers:
            start, end = answer["start"], answer["end"]
            if start is None or end is None:
                yield {"text": answer["text"]}
                continue
            start, end = self._forward(start, end)
            yield {"text": self.text[start:end], "start": None if isinstance(answer, Found) else start}

    def pages(self) -> list[tuple[int, int]]:
        """Each offset of the clean text at which the page changes, and the page from there."""
        return [(self._forward(offset, offset + 1)[0], page) for offset, page in self._document.pages]

    def terms(self) -> list[tuple[int, int]]:
        """The spans of the clean text that are key terms, by their bold type."""
        return list(terms_among(self._bold, self.text))

    def in_source(self, question: Question, has_plain_keys: bool = False) -> Question:
        """The question with the offsets, and the answer's own spelling, of the user's text.

        With `has_plain_keys`, an answer that was not supplied loses its offsets before it takes in markup.
        """
        source = self._document.text
        places = ((entity.label, *self.back(entity.start, entity.end)) for entity in question.entities)
        entities = tuple(Entity(source[a:b], label, a, b) for label, a, b in places if a < b)
        start, end = self.back(question.context_start, question.context_end)
        evidence = tuple(
            each if each.document else Evidence(*self.back(each.start, each.end))
            for each in question.evidence
        )
        question = replace(
            question, entities=entities, evidence=evidence, context_start=start, context_end=end
        )
        if question.answer_start is None or question.answer_end is None:
            return question
        start, end = self.back(question.answer_start, question.answer_end)
        # A key with markup or a line break would stand out from its distractors, so it keeps its clean form.
        answer = source[start:end]
        is_plain = question.choices or (has_plain_keys and question.answer_index is None)
        # A table's cell is read with its headings, which do not stand there in the source.
        is_added = start >= self.back(question.answer_start, question.answer_start + 1)[1]
        if is_added or (is_plain and answer != question.answer):
            return replace(question, answer_start=None, answer_end=None)
        return replace(question, answer=answer, answer_start=start, answer_end=end)

    def in_clean(self, question: Question) -> Question:
        """The way back from `in_source`. An answer that was edited since is looked for in the evidence."""
        places = ((entity.label, *self._forward(entity.start, entity.end)) for entity in question.entities)
        entities = tuple(Entity(self.text[a:b], label, a, b) for label, a, b in places if a < b)
        start, end = self._forward(question.context_start, question.context_end)
        evidence = tuple(
            each if each.document else Evidence(*self._forward(each.start, each.end))
            for each in question.evidence
        )
        question = replace(
            question, entities=entities, evidence=evidence, context_start=start, context_end=end
        )
        if question.answer_start is not None and question.answer_end is not None:
            start, end = self._forward(question.answer_start, question.answer_end)
            written = self._document.text[question.answer_start : question.answer_end]
            if start < end and question.answer in (written, self.text[start:end]):
                answer = question.answer if question.choices else self.text[start:end]
                return replace(question, answer=answer, answer_start=start, answer_end=end)
        local = [(each.start, each.end) for each in evidence if each.document is None]
        key = "" if question.kind in ("true_false", "deep") else question.answer or ""
        span = find_within(self.text, local, key) or (None, None)
        return replace(question, answer_start=span[0], answer_end=span[1])

    def _edit(self, edits: Iterable[Edit], left_out: Mapping[str, int] | None = None) -> None:
        self._steps.append(Edited(self.text, edits))
        self.text = self._steps[-1].text
        self._bold = [self._steps[-1].forward(*span) for span in self._bold]
        self.left_out.update(left_out)

    def _forward(self, start: int, end: int) -> tuple[int, int]:
        for step in self._steps:
            start, end = step.forward(start, end)
        return start, end

    def back(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the clean text stands in the user's."""
        for step in reversed(self._steps):
            start, end = step.back(start, end)
        return start, end
