"""Whether two questions test the same fact."""

from typing import NamedTuple

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from .compare import content_words, has_forms, overlap

_SAME_FACT = 0.75
_GIVEN = 0.5
_LONGEST_NAME = 4  # words. A longer answer that stands in another is the same fact, and no mere mention


class Claim(NamedTuple):
    """What a question and its answer say, as content words."""

    question: frozenset[str]
    answer: frozenset[str]
    lang: LanguageRules

    @classmethod
    def of(cls, question: str, answer: str | None, lang: LanguageRules = ENGLISH) -> "Claim":
        return cls(content_words(question, lang), content_words(answer or "", lang), lang)

    def repeats(self, other: "Claim") -> bool:
        """Whether the two say much the same, are inverses, or one states all of the other."""
        if self._states(other) or other._states(self):
            return True
        if self.answer and other.answer and self.answer <= other.question and other.answer <= self.question:
            return True
        shorter, longer = sorted((self.answer, other.answer), key=len)
        if shorter <= longer and len(shorter) > (2 if shorter == longer else _LONGEST_NAME):
            return True
        return overlap(self.question | self.answer, other.question | other.answer) >= _SAME_FACT

    def echoes(self, other: "Claim") -> bool:
        """Whether the two have one answer, or nearly one question. A quiz is better with only one of them."""
        is_same_answer = bool(self.answer) and self.answer == other.answer
        return is_same_answer or overlap(self.question, other.question) >= _SAME_FACT

    def gives_away(self, other: "Claim") -> bool:
        """Whether this question has the other's answer, beside most of what the other asks."""
        shared = sum(has_forms(self.question, [word], self.lang) for word in other.question)
        return (
            bool(other.answer)
            and has_forms(self.question, other.answer, self.lang)
            and shared >= _GIVEN * len(other.question)
        )

    def _states(self, other: "Claim") -> bool:
        return bool(other.answer) and other.question | other.answer <= self.question
