"""Cheap checks on a question's wording, and the comparisons of questions and answers."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import regex

from ..lang.en.words import FUNCTION_WORDS, singular
from ..question import Rejection
from .tokens import tokenize

_QUESTION_WORD = regex.compile(r"(?i)\b(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b")
_ASKS = regex.compile(
    r"(?i)(?:\w+ )?(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b|(?:is|are|was|were|do|does|did|can|has|have)\b"
)
_SAME_FACT = 0.75
_TEXT = r"(?:passage|paragraph|text|article|excerpt|context|story|sentence|document)"
_ALWAYS_GENERIC = regex.compile(
    rf"""(?ix) \b(?:
        (?:which|what|one|all|none)\s(?:one\s)?of\s(?:(?:the\s)?following|these|the\sabove)
      | the\sfollowing\s(?:is|are)
      | (?:main|central)\s(?:idea|topic|point|theme|purpose|subject)\s?(?:\?|(?:of|in)\s(?:the|this)\s{_TEXT})
      | (?:best|good|suitable)\stitle
      | (?:according\sto|from|in|of)\s(?:the|this)\s(?:above\s)?passage(?!\s(?:of|to))
      | what\s(?:is|was)\s(?:this|it|(?:the|this)\s{_TEXT})\s(?:\w+ly\s)?about
      | (?:figure|table|diagram|picture)\s(?:above|below)
      | what\sis\sthe\s(?:question|answer)\s?\?
      | (?:last|first|full)\sname\sof\sthe\sperson
    )"""
)
_SPEAKERS = ("author", "narrator", "writer")
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|me|my|we|our)\b")
# These are fine where the passage is itself about an article or an author.
_ABOUT_THE_TEXT = regex.compile(
    rf"(?i)\b(?:the|this) ({_TEXT}|{'|'.join(_SPEAKERS)})\b(?! of (?!th(?:e|is) {_TEXT}))"
)


def finish(draft: str) -> str:
    """Mend what is only typography: spacing, the first capital and a missing question mark."""
    text = regex.sub(r" (?=[?,](?: |$))", "", " ".join(draft.split()))
    if _ASKS.match(text):
        text = text[0].upper() + text[1:]
        if "?" not in text:
            text = text.rstrip(".") + "?"
    return text


def words(text: str) -> list[str]:
    return [
        token.key for token in tokenize(text) if token.kind != "mark" and token.key not in ("the", "a", "an")
    ]


def wording(question: str) -> tuple[str, ...]:
    """What two spellings of one question share."""
    return tuple(words(question))


@lru_cache(256)  # each draft of a target is compared with the same passage and sentence
def content_words(text: str) -> frozenset[str]:
    every = words(text)
    return frozenset([singular(word) for word in every if word not in FUNCTION_WORDS] or every)


def check_wording(question: str, answer: str | None, passage: str, is_deep: bool = False) -> Rejection | None:
    """Why a question is of no use even if it is faithful."""
    # A span answers only a question with a question word, not one that takes yes or no.
    is_open = answer is None or is_deep or _QUESTION_WORD.search(question)
    if not is_open or not question.rstrip("\"”'").endswith("?") or len(question.split()) < 3:
        return Rejection(question, "not_a_question")
    if generic := _ALWAYS_GENERIC.search(question):
        return Rejection(question, "generic", generic[0])
    # Who says "I" in a story has no other name than "the narrator".
    speakers = _SPEAKERS if is_deep and _FIRST_PERSON.search(passage) else ()
    for about in _ABOUT_THE_TEXT.finditer(question):
        if about[1].lower() not in (*words(passage), *speakers):
            return Rejection(question, "generic", about[0])
    if answer is not None and holds(question, answer):
        return Rejection(question, "holds_answer", answer)
    return None


def holds(text: str, answer: str) -> bool:
    wanted = content_words(answer)
    if not wanted:  # an answer of symbols alone
        return answer in text
    return wanted <= {form for word in words(text) for form in (word, singular(word))}


def answer_match(first: str, second: str) -> float:
    """Token F1 of two answers, or 0 where each says something that the other does not.

    "Lake Fenn" and "Lake Orrin" share half their words and none of their meaning.
    """
    a, b = Counter(words(first)), Counter(words(second))
    shared = (a & b).total()
    if not shared:
        return 0.0
    f1 = 2 * shared / (a.total() + b.total())
    return f1 if a <= b or b <= a or f1 >= 0.8 else 0.0


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


class Claim(NamedTuple):
    """What a question and its answer say, as content words."""

    question: frozenset[str]
    answer: frozenset[str]

    @classmethod
    def of(cls, question: str, answer: str | None) -> "Claim":
        return cls(content_words(question), content_words(answer or ""))

    def repeats(self, other: "Claim") -> bool:
        """Whether the two say much the same, are inverses, or one states all of the other."""
        if self._states(other) or other._states(self):
            return True
        if self.answer and other.answer and self.answer <= other.question and other.answer <= self.question:
            return True
        if len(self.answer) > 2 and self.answer == other.answer:
            return True
        return overlap(self.question | self.answer, other.question | other.answer) >= _SAME_FACT

    def _states(self, other: "Claim") -> bool:
        return bool(other.answer) and other.question | other.answer <= self.question
