"""The pipeline that `qgen evaluate` puts to the test."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

from ...errors import QGenError
from ...models.hub import GENERATOR
from ...pipeline.component import component_of
from ...pipeline.load import build, load_named
from ..training.pairs import Pair
from ..training.predictions import padded
from .predict import beams, multi_generation, questions, top_beams

T = TypeVar("T")


class System:
    def __init__(
        self,
        pipeline: str | None,
        entities: str,
        device: str,
        perplexity: Callable[[Sequence[str]], Sequence[float]],
        outputs: int,
    ) -> None:
        settings = {"n": outputs, "per_answer": outputs, "device": device}
        self._outputs = outputs
        # The untuned generator is what a trained one is measured against.
        untuned = {**settings, "model": GENERATOR}
        self._nlp = load_named(pipeline, settings) if pipeline else build(entities, None, untuned)
        self._perplexity = perplexity
        self.rare_words = component_of(self._nlp).settings.rare_words

    def predict(self, pairs: Sequence[Pair], decodings: Sequence[str]) -> dict[str, list[str | None]]:
        """Each pair's outputs in turn. One decode serves both `top` and `multi`."""
        nlp, outputs = self._nlp, self._outputs
        if "multi" in decodings and component_of(nlp).settings.is_deep:
            raise QGenError("--decoding multi chooses among beams, and this generator has none: use top.")
        found = _with_bar(beams(nlp, pairs, outputs), len(pairs)) if {"top", "multi"} & set(decodings) else []
        ways = {
            "pipeline": lambda: [
                text for own in _with_bar(questions(nlp, pairs), len(pairs)) for text in padded(own, outputs)
            ],
            "top": lambda: top_beams(found, outputs),
            "multi": lambda: multi_generation(found, self._perplexity),
        }
        return {name: ways[name]() for name in dict.fromkeys(decodings)}


def _with_bar(results: Iterable[T], total: int) -> list[T]:
    return list(tqdm(results, total=total, unit="pair", delay=3, disable=None, leave=False))
