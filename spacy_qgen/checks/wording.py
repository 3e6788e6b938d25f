"""Cheap checks on how a question is put."""

from collections.abc import Iterator, Sequence

from ..ask.records import Item, Verdict
from ..ask.settings import Settings
from ..lang.detect import language_of
from ..lang.en.questions import (
    ABOUT_THE_TEXT,
    ALWAYS_GENERIC,
    FIRST_PERSON,
    INSTRUCTS,
    QUESTION_WORD,
    SPEAKERS,
)
from ..lang.en.standalone import outside_reference
from ..question import Rejection
from ..text.compare import holds, words


def check_wording(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    """A stem from the text has rules of its own, which its writer applies."""
    for item in items:
        task = item.task
        if task.kind.is_quoted or "unfaithful" in item.meta:
            yield item
        elif language_of(task.passage.line.text, settings.language) != "en":
            yield _flaw_in_any_language(item.text, item.answer) or item
        elif flaw := flaw_of(item.text, item.answer, task.passage.source, task.kind.is_inferred):
            yield flaw
        # A supplied answer cannot be exchanged, so such a draft stays as its last resort.
        elif not task.is_supplied and (word := outside_reference(item.text)):
            yield Rejection(item.text, "not_standalone", word)
        else:
            yield item


def flaw_of(question: str, answer: str | None, passage: str, is_deep: bool = False) -> Rejection | None:
    """Why a question is of no use even if it is faithful."""
    # A span answers only a question with a question word, not one that takes yes or no.
    is_open = answer is None or is_deep or QUESTION_WORD.search(question)
    asks = INSTRUCTS.match(question) or (is_open and _ends_in_a_question_mark(question))
    if not asks or len(question.split()) < 3:
        return Rejection(question, "not_a_question")
    return about_the_text(question, passage, is_deep) or _gives_away(question, answer)


def about_the_text(question: str, passage: str, is_deep: bool) -> Rejection | None:
    if generic := ALWAYS_GENERIC.search(question):
        return Rejection(question, "generic", generic[0])
    # Who says "I" in a story has no other name than "the narrator".
    speakers = SPEAKERS if is_deep and FIRST_PERSON.search(passage) else ()
    for about in ABOUT_THE_TEXT.finditer(question):
        if about[1].lower() not in (*words(passage), *speakers):
            return Rejection(question, "generic", about[0])
    return None


def _flaw_in_any_language(question: str, answer: str | None) -> Rejection | None:
    is_question = _ends_in_a_question_mark(question)
    return _gives_away(question, answer) if is_question else Rejection(question, "not_a_question")


def _gives_away(question: str, answer: str | None) -> Rejection | None:
    is_given = answer is not None and holds(question, answer)
    return Rejection(question, "holds_answer", answer or "") if is_given else None


def _ends_in_a_question_mark(text: str) -> bool:
    return text.rstrip("\"”'").endswith(("?", "？", "؟"))
