"""The two ways to tell whether a text bears an answer out: an entailment model, and a chat model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from ..ask.records import Case
from ..lang.en.questions import yes_or_no
from ..models.chat import Prompt, Reply
from ..models.conversation import Conversation
from ..models.entailment import Entailment
from ..models.script import Script

FIELDS = ("question", "evidence", "answer", "notes")
_CODES = "Codes such as {} stand for names that pupils will see, and make nothing unclear."
_TOKENS = 3  # room for markup around the word
_UNSCORED = 0.995  # a model that gives no probabilities is taken at its word
_BLANK = regex.compile(r"_{3,}")


@dataclass(frozen=True)
class ByEntailment:
    model: Entailment

    def __call__(self, cases: Sequence[Case]) -> list[float]:
        stances = self.model.judge([(case.premise, _hypothesis(case)) for case in cases])
        return [
            stance.contradicts
            if case.is_denied or (case.is_statement and case.answer == "false")
            else stance.entails
            for case, stance in zip(cases, stances, strict=True)
        ]


def _hypothesis(case: Case) -> str:
    """The model reads a question and its answer as well as it would a statement made of them."""
    if case.is_statement:
        return case.question
    if case.is_option:  # joined plainly, a wrong option passes if it merely stands near the right one
        return f'"{case.answer}" is the right answer to the question "{case.question}"'
    if _BLANK.search(case.question):
        return _BLANK.sub(lambda _: case.answer, case.question.replace("a/an _", "a _"), count=1)
    return f"{case.question} {case.answer.rstrip('.')}."


@dataclass(frozen=True)
class ByChat:
    """The chance of the model's "Yes" to a prompt."""

    conversation: Conversation
    script: Script
    # A small model says No to the key "false" of any false statement, so it is asked about the key "true".
    is_small: bool = field(default=False, compare=False)  # it is still the same judge, and is heard once

    def __call__(self, cases: Sequence[Case]) -> list[float]:
        cases = list(map(_as_true, cases)) if self.is_small else cases
        chances = map(chance_of_yes, self.conversation.reply(list(map(self._prompt, cases))))
        return [1 - each if case.is_denied else each for case, each in zip(cases, chances, strict=True)]

    def _prompt(self, case: Case) -> Prompt:
        mask = case.task.mask()
        evidence, question, answer = map(mask.hide, (case.premise, case.question, case.answer))
        question = "True or false? " * case.is_statement + question
        notes = _CODES.format(mask.placeholders[0]) if mask.placeholders else ""
        return self.script.prompt(_TOKENS, evidence=evidence, question=question, answer=answer, notes=notes)


def _as_true(case: Case) -> Case:
    is_false = case.is_statement and case.answer == "false"
    return case._replace(answer="true", is_denied=not case.is_denied) if is_false else case


def chance_of_yes(reply: Reply) -> float:
    """Not a number, if the reply is neither yes nor no."""
    if (is_yes := yes_or_no(reply.text)) is None:
        return math.nan
    sure = next((math.exp(value) for token, value in reply.tokens if yes_or_no(token) is not None), _UNSCORED)
    return max(sure, 0.5) if is_yes else 1 - max(sure, 0.51)
