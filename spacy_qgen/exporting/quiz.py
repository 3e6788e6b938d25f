"""Questions as the quiz formats need them: numbered, on one line, and with their evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..question import Question
from ..reading.document import Result
from ..text.sentences import split
from .listing import answer_in, printable
from .quiz_language import commonest, languages_of
from .typed import typed_forms

Form = Literal["choice", "true_false", "typed", "essay"]
_NAME_WORDS = 8
_BEFORE_CHARS = 40  # of the text before a key, in which to see its article and what that follows
_QUOTED_WORDS, _REWORDED_WORDS = 8, 3  # the longest answers that pupils are asked to type


@dataclass(frozen=True)
class Item:
    number: int  # in the whole export
    key: str  # its own id, or else the document's id and its number there
    result: Result
    question: Question
    lang: LanguageRules = ENGLISH

    @property
    def stem(self) -> str:
        return printable(self.question.text)

    @property
    def answer(self) -> str:
        answer = printable(self.question.answer or "")
        return answer.lower() if self.question.kind == "true_false" else answer

    @property
    def explanation(self) -> str:
        return printable(self.question.explanation or "")

    @property
    def page(self) -> str:
        return printable(self.question.meta.get("page") or "")

    @property
    def task(self) -> str:
        say = self.lang.phrasebook
        tasks = {"choice": say.choose, "true_false": say.true_or_false, "cloze": say.fill_in}
        return tasks.get("choice" if self.form == "choice" else self.question.kind, "")

    def shown(self, option: str) -> str:
        """An option or the answer, as a pupil reads it. A statement's key is stored in English."""
        return self.lang.phrasebook.word_for(option) if self.form == "true_false" else option

    @property
    def shown_answer(self) -> str:
        return printable(answer_in(self.question, self.lang))

    @property
    def place(self) -> str:
        return self.lang.phrasebook.page.format(self.page) if self.page else ""

    @property
    def letter(self) -> str:
        """Of the right option, as it stands before the answer."""
        rights = [is_right for _, is_right in self.options] if self.form == "choice" else []
        return f"{chr(ord('a') + rights.index(True))}. " if any(rights) else ""

    @property
    def name(self) -> str:
        """Of words alone, since each importer has its own rules for a name."""
        return " ".join([f"{self.number:03}", *regex.findall(r"\w+", self.stem)[:_NAME_WORDS]])[:80]

    @property
    def form(self) -> Form:
        if self.question.kind == "true_false":
            return "true_false"
        if self.question.choices:
            return "choice"
        return "typed" if self.answer and not self._has_many_wordings else "essay"

    @property
    def _has_many_wordings(self) -> bool:
        """Too many for a machine to mark: an inferred answer, or a long one that a writer came up with."""
        question = self.question
        is_given = question.answer_index is not None or question.also_right  # a person chose the wordings
        is_written = question.kind == "short" and not is_given and bool(question.evidence)
        most = _REWORDED_WORDS if question.answer_start is None else _QUOTED_WORDS
        return question.kind == "deep" or (is_written and len(self.answer.split()) > most)

    @property
    def options(self) -> list[tuple[str, bool]]:
        """What can be picked or typed, and whether it is right."""
        if self.form == "typed":
            rights = list(filter(None, (self.answer, *map(printable, self.question.also_right))))
            forms = typed_forms(rights, self.stem, "\n".join(self._quoted), self._before_answer, self.lang)
            return [(text, True) for text in forms]
        texts = ("true", "false") if self.form == "true_false" else map(printable, self.question.choices)
        return [(text, text == self.answer) for text in texts]

    @property
    def _before_answer(self) -> str | None:
        """None where the offsets do not lead to the answer, as after an edit."""
        text, start, end = self.result.text, self.question.answer_start, self.question.answer_end
        if start is None or printable(text[start:end]).lower() != self.answer.lower():
            return None
        return text[max(start - _BEFORE_CHARS, 0) : start]

    @property
    def context(self) -> str:
        return self.result.text[self.question.context_start : self.question.context_end]

    @property
    def evidence(self) -> list[tuple[int, int]]:
        """Its spans. Where it has none, the answer's sentence, or else the context."""
        question, offset = self.question, self.question.context_start
        spans: list[tuple[int, int]] = []
        for each in (each for each in question.evidence if each.document is None):
            is_next = (
                spans
                and spans[-1][1] <= each.start
                and not self.result.text[spans[-1][1] : each.start].strip(" ")
            )
            spans.append((spans.pop()[0] if is_next else each.start, each.end))
        if spans:
            return spans
        if question.answer_start is not None and question.answer_end is not None:
            start, end = question.answer_start - offset, question.answer_end - offset
            sentences = split(self.context, self.lang)
            if own := [each for each in sentences if each.start < end and start < each.end]:
                return [(offset + own[0].start, offset + own[-1].end)]
        return [(offset, question.context_end)]

    @property
    def _quoted(self) -> list[str]:
        return list(filter(None, (printable(self.result.text[start:end]) for start, end in self.evidence)))

    @property
    def quotation(self) -> str:
        text = " … ".join(self._quoted)
        return (
            self.lang.phrasebook.quoted.format(text) + (f" ({self.place})" if self.page else "")
            if text
            else ""
        )

    @property
    def feedback(self) -> str:
        """What a student is shown afterwards. A marked question shows its own key."""
        has_model = self.form == "essay" and self.answer
        model = (
            self.lang.phrasebook.possible_answer.format(f"{self.answer.rstrip('.')}.") if has_model else ""
        )
        return " ".join(filter(None, (model, self.explanation, self.quotation)))


def by_document(results: Iterable[Result]) -> Iterator[tuple[Result, list[Item]]]:
    """The documents that were read. Two may share an id, and their questions' keys still differ."""
    counts: Counter[str] = Counter()
    number = 0
    for result in results:
        items = []
        for question, lang in zip(result.questions, languages_of(result), strict=True):
            number += 1
            counts[str(result.id)] += 1
            key = (result.has_own_ids and question.id) or f"{result.id}-q{counts[str(result.id)]}"
            items.append(Item(number, key, result, question, lang))
        if not result.error:
            yield result, items


def items_of(results: Iterable[Result]) -> Iterator[Item]:
    return (item for _, items in by_document(results) for item in items)


def language_of_quiz(items: Iterable[Item]) -> LanguageRules:
    return commonest(item.lang for item in items)
