"""`qgen` over a generator that can be trained, and the logger that lets its training resume."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import IO, Any, NoReturn

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ...ask.settings import Settings
from ...errors import QGenError
from ...pipeline.component import QuestionGenerator
from ...protocols import Scorer
from ..evaluation.score_names import SCORES
from .learner import Learner
from .resume import Checkpoints, Info, Logger, Replayed

_LIKELIHOOD = "qgen_likelihood"


class TrainableQuestionGenerator(QuestionGenerator, TrainablePipe):
    def __init__(
        self, nlp: Language, name: str, settings: Settings, scorer: Scorer | None, learner: Learner
    ) -> None:
        TrainablePipe.__init__(self, nlp.vocab, learner.model, name)
        QuestionGenerator.__init__(self, nlp, name, settings, scorer)
        self.learner = learner
        self._replayed: Replayed | None = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        # spaCy would give a misspelt score 0 at every step, and call each checkpoint the best.
        known = (*SCORES, _LIKELIHOOD)
        for key in self._nlp.config["training"]["score_weights"]:
            if key.startswith("qgen") and key not in known:
                raise QGenError(f"Unknown score {key!r} in score_weights: choose from {', '.join(known)}.")
        # `nlp.create_optimizer` cannot follow a variable, as from a schedule to `max_steps`.
        config = self._nlp.config
        config["training"]["optimizer"] = config.interpolate()["training"]["optimizer"]
        self.learner.prepare(_pairs(get_examples()))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        if self._replayed:
            losses[self.name] = self._replayed.loss
            return losses
        # spaCy shuffles with Python's own generator. A library that drew from it here, and not in a replayed
        # step, would give a resumed run other batches.
        state = random.getstate()
        losses[self.name] = losses.get(self.name, 0.0) + self.learner.learn(_pairs(examples), drop)
        random.setstate(state)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.learner.step(sgd)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self._replayed:
            return self._replayed.scores
        examples = list(examples)
        pairs = _pairs(examples)
        loss = self.learner.loss(pairs) if pairs else None
        return super().score(examples, **kwargs) | ({} if loss is None else {_LIKELIHOOD: math.exp(-loss)})

    def replay(self, step: Replayed | None) -> None:
        """Skip the coming step's work, or with None go back to work."""
        self._replayed = step

    def to_bytes(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise QGenError("A trained qgen does not fit into bytes: use nlp.to_disk and spacy.load.")

    from_bytes = to_bytes

    def _annotate(self, docs: Sequence[Doc], on_questions: Callable[[int], object] | None) -> None:
        if not self._replayed:
            super()._annotate(docs, on_questions)


def _pairs(examples: Iterable[Example]) -> list[Any]:
    from .corpus import paired

    return [pair for _, pair in paired(examples)]


def make_resume(logger: Callable[..., Any]) -> Logger:
    """A logger is the only part of a config that hears of each step and of the output folder."""

    def set_up(nlp: Language, stdout: IO[str], stderr: IO[str]) -> Any:
        log_step, finalize = logger(nlp, stdout, stderr)
        pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TrainableQuestionGenerator)]
        if len(pipes) != 1:
            raise QGenError("spacy-qgen.Resume.v1 needs one qgen component that is being trained.")
        # Each evaluation would otherwise spend longer on verifying drafts than on scoring the model.
        pipes[0].settings = replace(pipes[0].settings, verifier=None, critic=None)
        checkpoints = Checkpoints(nlp, pipes[0].name, pipes[0].learner, pipes[0].replay)

        def after_step(info: Info | None) -> None:
            checkpoints.after_step(info)
            log_step(info)

        return after_step, finalize

    return set_up
