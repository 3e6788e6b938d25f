"""Flan-T5-base with our adapter, which picks an answer in a sentence, asks for it, and judges questions."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...protocols import Draft
from ..hub import GENERATOR, TUNED
from .ct2 import CTranslate2Engine
from .generator import Seq2Seq

ADAPTER = Path(__file__).with_name("data") / "adapter.safetensors"
_BAR = " | "  # with its spaces, unlike the one in "P(A|B)"
# The replies that it is trained to give as a judge. One pass over the first tells the chance of each.
GOOD, POOR, WRONG = "yes good", "yes poor", "no"


class Brief(NamedTuple):
    """What to write on one sentence."""

    lead: str  # what the text says before it
    sentence: str
    asks_why: bool = False
    topic: str = ""

    @property
    def prompt(self) -> str:
        wanted = f"{'why ' * self.asks_why}question{f' about {self.topic}' if self.topic else ''}"
        return f"{self.lead} Write a {wanted} on this sentence: {self.sentence}".lstrip()


class Pair(NamedTuple):
    question: str
    answer: str

    @property
    def reply(self) -> str:
        """As the model is trained to give it. It words a question better once it knows the answer."""
        return f"{self.answer}{_BAR}{self.question}"

    def trial(self, passage: str) -> str:
        """The prompt for the judge."""
        return f"{passage} Question: {self.question} Answer: {self.answer}. Is this answer correct?"


class Opinion(NamedTuple):
    """Two chances: that the text bears a pair out, and that a teacher would then use it unedited."""

    right: float
    good: float


class Tuned(Seq2Seq):
    """The untuned model does a generator's other jobs, if there are any."""

    engine: CTranslate2Engine

    def __init__(self, language: str | None = "en", base: str = GENERATOR, adapter: Path = ADAPTER) -> None:
        super().__init__(CTranslate2Engine(base, adapter), None, None, (), language)
        self.name = TUNED
        self.untuned = Seq2Seq(CTranslate2Engine(base), None, None, (), language)

    def complete(self, prompts: Sequence[str], count: int, device: str) -> list[list[Draft]]:
        return self.untuned.complete(prompts, count, device) if prompts else []

    def pairs(self, briefs: Sequence[Brief], device: str) -> list[list[tuple[Pair, float]]]:
        """One for each brief, or none, with its mean log-probability. Beams would gain little."""
        replies = super().complete([brief.prompt for brief in briefs], 1, device) if briefs else []
        return [[(pair, each.score) for each in own if (pair := _pair_in(each.text))] for own in replies]

    def judge(self, trials: Sequence[str], device: str) -> list[Opinion]:
        if not trials:
            return []
        tokenizer, _ = self.engine.describe()
        prompts = [tokenizer.encode(each, verbose=False) for each in trials]
        scores = self.engine.score(prompts, tokenizer.encode(GOOD, add_special_tokens=False), device)
        return [Opinion(math.exp(right), math.exp(good)) for right, good, *_ in scores]


def _pair_in(reply: str) -> Pair | None:
    answer, _, question = map(str.strip, reply.partition(_BAR))
    return Pair(question, answer) if question and answer else None
