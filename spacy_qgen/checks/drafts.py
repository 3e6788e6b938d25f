"""Checking questions that another generator wrote about a document."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import regex

from ..lang.catalog import language_mark
from ..question import Question, Rejection, question_id
from ..text.compare import content_words, wording
from ..text.passages import Outline
from .guard import Guard, Witness, heard

# How language models number their questions.
_LIST_PREFIX = regex.compile(r"^(?:\d{1,3}[.)]|[-*•]|Q(?:uestion)? ?\d*[:.])\s+")


def check_drafts(
    outline: Outline, drafts: Sequence[str], existing: Iterable[Question], witness: Witness
) -> list[Question | Rejection]:
    """A question or a rejection for each draft."""
    return list(_Checker(outline, witness).check(drafts, existing)) if drafts else []


def unnumbered(draft: str) -> str:
    return _LIST_PREFIX.sub("", draft)


def guard_of(outline: Outline, start: int, end: int, witness: Witness, is_verified: bool = False) -> Guard:
    return Guard(
        outline.text[start:end],
        start,
        outline.entities,
        witness=heard(witness, outline),
        lang=outline.lang,
        document=outline if is_verified else None,
        is_lenient=is_verified,
    )


class _Checker:
    """Such a generator saw the whole text, so a draft may draw on several paragraphs."""

    def __init__(self, outline: Outline, witness: Witness) -> None:
        self._witness = witness
        self._outline = outline
        self._passages = {
            span: content_words(self._outline.text[slice(*span)], self._outline.lang)
            for span in self._outline.passages()
        }

    def check(self, drafts: Iterable[str], existing: Iterable[Question]) -> Iterator[Question | Rejection]:
        seen = {wording(question.text, self._outline.lang) for question in existing}
        for draft in map(unnumbered, drafts):
            key = wording(draft, self._outline.lang)
            if not key or key in seen:
                yield Rejection(draft, "duplicate" if key else "not_a_question")
                continue
            verdict = self._guard(draft)
            if isinstance(verdict, Question):
                seen.add(key)
            yield verdict

    def _guard(self, draft: str) -> Question | Rejection:
        """Check against the passage that shares most words with the draft, and then the whole text."""
        outline, wanted = self._outline, content_words(draft, self._outline.lang)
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
            meta=language_mark(outline.lang),
            id=question_id(draft, outline.text[start:end]),
        )

    @cached_property
    def _whole_text(self) -> Guard:
        return guard_of(self._outline, 0, len(self._outline.text), self._witness)
