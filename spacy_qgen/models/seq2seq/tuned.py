"""Flan-T5-base with our adapter, which reads a passage once and lists questions with their answers."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...protocols import Draft
from ..hub import GENERATOR, TUNED
from .ct2 import CTranslate2Engine
from .generator import Seq2Seq

ADAPTER = Path(__file__).with_name("data") / "adapter.safetensors"
_BAR = "|"  # stands between an answer and its question, and before the next answer
_PAIR_TOKENS = 48


class Order(NamedTuple):
    """What to write on one passage."""

    passage: str
    count_wanted: int
    asks_why: bool = False
    topic: str = ""

    @property
    def prompt(self) -> str:
        about = f" about {self.topic}" if self.topic else ""
        return f"Write {self.count_wanted} {'why ' * self.asks_why}questions{about}. Passage: {self.passage}"


class Phrase(NamedTuple):
    text: str
    likelihood: float  # of a token, on average


def listing(pairs: Sequence[tuple[str, str]]) -> str:
    """The reply that the model is trained to give. It words a question better once it knows the answer."""
    return f" {_BAR} ".join(part for question, answer in pairs for part in (answer, question))


class Tuned(Seq2Seq):
    """It was trained only to ask, so the untuned model does a generator's other jobs, if there are any."""

    engine: CTranslate2Engine

    def __init__(self, language: str | None = "en", base: str = GENERATOR, adapter: Path = ADAPTER) -> None:
        super().__init__(CTranslate2Engine(base, adapter), None, None, (), language)
        self.name = TUNED
        self.untuned = Seq2Seq(CTranslate2Engine(base), None, None, (), language)

    def complete(self, prompts: Sequence[str], count: int, device: str) -> list[list[Draft]]:
        return self.untuned.complete(prompts, count, device) if prompts else []

    def pairs(self, orders: Sequence[Order], device: str) -> list[list[tuple[Phrase, Phrase]]]:
        """Questions with their answers. A passage that does not fit gets none."""
        tokenizer, traits = self.engine.describe()
        prompts = {order: tokenizer.encode(order.prompt, verbose=False) for order in orders}
        prompts = {order: ids for order, ids in prompts.items() if len(ids) <= traits.max_prompt_tokens}
        found: dict[Order, list[tuple[Phrase, Phrase]]] = {}
        if prompts:
            limit = _PAIR_TOKENS * max(order.count_wanted for order in prompts)
            replies = self.engine.greedy(list(prompts.values()), limit, device)
            for order, reply in zip(prompts, replies, strict=True):
                phrases = self._phrases(reply[: _PAIR_TOKENS * order.count_wanted])
                found[order] = [
                    (question, answer)
                    for answer, question in pairwise(phrases)
                    if question.text.endswith("?") and not answer.text.endswith("?")
                ]
        return [found.get(order, []) for order in orders]

    def _phrases(self, reply: Sequence[tuple[int, float]]) -> Iterator[Phrase]:
        """What stands before each bar, and before the end. A last phrase without either was cut off."""
        tokenizer, _ = self.engine.describe()
        stops = {tokenizer.encode(_BAR, add_special_tokens=False)[-1], tokenizer.eos_token_id}
        runs = [(is_stop, list(run)) for is_stop, run in groupby(reply, lambda step: step[0] in stops)]
        for (is_stop, run), _ in pairwise(runs):
            if not is_stop:
                ids, scores = zip(*run, strict=True)
                yield Phrase(self._text(tokenizer, list(ids)), math.exp(fmean(scores)))
