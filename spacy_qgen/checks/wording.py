"""Cheap checks on how a question is put."""

from collections.abc import Iterator, Sequence

from ..ask.records import Item, Verdict
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.questions import ALWAYS_GENERIC, FIRST_PERSON, QUESTION_WORD, SPEAKERS
from ..question import Rejection
from ..text.compare import holds, words
from ..text.tokens import count_words


def check_wording(items: Sequence[Item]) -> Iterator[Verdict]:
    """A stem from the text has rules of its own, which its writer applies."""
    for item in items:
        task = item.task
        if task.kind.is_quoted or "unfaithful" in item.meta:
            yield item
        elif flaw := flaw_of(item.text, item.answer, task.passage.source, task.kind.is_inferred, item.lang):
            yield flaw
        # A supplied answer cannot be exchanged, so such a draft stays as its last resort.
        elif not task.is_supplied and (word := item.lang.outside_reference(item.text)):
            yield Rejection(item.text, "not_standalone", word)
        else:
            yield item


def flaw_of(
    question: str, answer: str | None, passage: str, is_deep: bool = False, lang: LanguageRules = ENGLISH
) -> Rejection | None:
    """Why a question is of no use even if it is faithful."""
    # A span answers only a question with a question word, not one that takes yes or no.
    is_open = answer is None or is_deep or lang is not ENGLISH or QUESTION_WORD.search(question)
    asks = lang.instructs.match(question) or (is_open and lang.is_question(question))
    if not asks or count_words(question) < 3:
        return Rejection(question, "not_a_question")
    if generic := about_the_text(question, passage, is_deep, lang):
        return generic
    is_given = answer is not None and holds(question, answer, lang)
    return Rejection(question, "holds_answer", answer or "") if is_given else None


def about_the_text(question: str, passage: str, is_deep: bool, lang: LanguageRules) -> Rejection | None:
    if generic := ALWAYS_GENERIC.search(question):
        return Rejection(question, "generic", generic[0])
    # Who says "I" in a story has no other name than "the narrator".
    speakers = SPEAKERS if is_deep and FIRST_PERSON.search(passage) else ()
    for about in lang.about_the_text.finditer(question):
        if about[1].lower() not in (*words(passage, lang), *speakers):
            return Rejection(question, "generic", about[0])
    return None
