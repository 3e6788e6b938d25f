"""The pipeline that `qgen evaluate` puts to the test."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

from ..pipeline.component import component_of
from ..pipeline.load import build, load_named
from ..pipeline.predict import beams, first_questions, multi_generation, top_beams
from ..training.pairs import Pair

T = TypeVar("T")


class System:
    def __init__(
        self,
        pipeline: str | None,
        entities: str,
        device: str,
        perplexity: Callable[[Sequence[str]], Sequence[float]],
    ) -> None:
        settings = {"n": 1, "per_answer": 1, "device": device}
        self._nlp = load_named(pipeline, settings) if pipeline else build(entities, None, settings)
        self._perplexity = perplexity
        self.rare_words = component_of(self._nlp).settings.generator.rare_words

    def predict(self, pairs: Sequence[Pair], decodings: Sequence[str]) -> dict[str, list[str | None]]:
        """One decode serves both `top` and `multi`."""
        found = _with_bar(beams(self._nlp, pairs), len(pairs)) if {"top", "multi"} & set(decodings) else []
        ways = {
            "pipeline": lambda: _with_bar(first_questions(self._nlp, pairs), len(pairs)),
            "top": lambda: top_beams(found),
            "multi": lambda: multi_generation(found, self._perplexity),
        }
        return {name: ways[name]() for name in dict.fromkeys(decodings)}


def _with_bar(results: Iterable[T], total: int) -> list[T]:
    return list(tqdm(results, total=total, unit="pair", delay=3, disable=None, leave=False))
