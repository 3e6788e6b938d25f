"""Checking questions that another generator wrote about a document."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import regex
from spacy.tokens import Doc

from ..lang.detect import language_of
from ..question import Question, Rejection, question_id
from ..text.compare import content_words, wording
from ..text.passages import PASSAGE_CHARS, Outline
from .guard import Guard, Witness

# How language models number their questions.
_LIST_PREFIX = regex.compile(r"^(?:\d{1,3}[.)]|[-*•]|Q(?:uestion)? ?\d*[:.])\s+")


def check_drafts(
    doc: Doc, drafts: Sequence[str], existing: Iterable[Question], witness: Witness
) -> list[Question | Rejection]:
    """A question or a rejection for each draft."""
    return list(_Checker(doc, witness).check(drafts, existing)) if drafts else []


def unnumbered(draft: str) -> str:
    return _LIST_PREFIX.sub("", draft)


def guard_of(outline: Outline, start: int, end: int, witness: Witness, is_verified: bool = False) -> Guard:
    text = outline.text[start:end]
    language, document = language_of(text[:PASSAGE_CHARS], None), outline if is_verified else None
    return Guard(
        text,
        start,
        outline.entities,
        witness=witness,
        language=language,
        document=document,
        is_lenient=is_verified,
    )


class _Checker:
    """Such a generator saw the whole text, so a draft may draw on several paragraphs."""

    def __init__(self, doc: Doc, witness: Witness) -> None:
        self._witness = witness
        self._outline = Outline(doc)
        self._passages = {
            span: content_words(self._outline.text[slice(*span)]) for span in self._outline.passages()
        }

    def check(self, drafts: Iterable[str], existing: Iterable[Question]) -> Iterator[Question | Rejection]:
        seen = {wording(question.text) for question in existing}
        for draft in map(unnumbered, drafts):
            key = wording(draft)
            if not key or key in seen:
                yield Rejection(draft, "duplicate" if key else "not_a_question")
                continue
            verdict = self._guard(draft)
            if isinstance(verdict, Question):
                seen.add(key)
            yield verdict

    def _guard(self, draft: str) -> Question | Rejection:
        """Check against the passage that shares most words with the draft, and then the whole text."""
        outline, wanted = self._outline, content_words(draft)
        start, end = max(self._passages, key=lambda span: len(wanted & self._passages[span]), default=(0, 0))
        share = len(wanted & self._passages.get((start, end), frozenset())) / len(wanted)
        verdict = guard_of(outline, start, end, self._witness).check(draft, start)
        if isinstance(verdict, Rejection):
            verdict = self._whole_text.check(draft, start)
        if isinstance(verdict, Rejection):
            return verdict
        for entity in verdict:
            start = min(start, outline.sentences[outline.sentence_at(entity.start)].start, entity.start)
            end = max(end, outline.sentences[outline.sentence_at(entity.end - 1)].end)
        return Question(
            draft,
            context_start=start,
            context_end=end,
            score=round(share, 3),
            entities=verdict,
            id=question_id(draft, outline.text[start:end]),
        )

    @cached_property
    def _whole_text(self) -> Guard:
        return guard_of(self._outline, 0, len(self._outline.text), self._witness)
