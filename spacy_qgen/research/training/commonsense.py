"""The commonsense generator that can be trained."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.util import minibatch
from thinc.api import Model, Optimizer
from thinc.types import Floats1d
from tqdm import tqdm

from ...errors import QGenError
from ...models.hub import logger
from ...models.process import resolve_device
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS
from ...models.seq2seq.loss import set_dropout
from ...protocols import Draft, Request
from ..commonsense.design import Design
from ..commonsense.network import Network
from ..commonsense.sampler import Commonsense, Inputs
from .adversary import Adversary
from .lessons import lesson
from .optimizer import make_adam, step
from .pairs import Pair

_BATCH = 16


class TrainableCommonsense(Commonsense):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.model: Model[Any, Any] = Model("commonsense", _forward, attrs={"learner": self})
        self._forget_training()

    def _forget_training(self) -> None:
        self._questions: torch.Tensor | None = None  # Φ(y) of the whole corpus
        self._corpus: tuple[list[Request], list[str]] = ([], [])
        self._adversary: Adversary | None = None
        self._adam: torch.optim.Optimizer | None = None
        self._pairs = 0  # in the gradients since the last step

    def prepare(self, pairs: Sequence[Pair]) -> None:
        """Cache the frozen features, and fit what is counted from the corpus, unless an earlier one has."""
        if self.is_ready:
            return
        usable = _usable(pairs)
        if not usable:
            raise QGenError(
                "The commonsense model learns from answers, and no pair of the corpus has one."
                if pairs
                else "qgen found no questions to learn from: read the corpus with spacy-qgen.Corpus.v1."
            )
        if len(usable) < len(pairs):
            logger.warning(f"Leaving out {len(pairs) - len(usable):,} pairs that have no answer.")
        # In an order of their own, which neither spaCy's shuffling nor a resumed run changes.
        requests, questions = self._lessons(sorted(usable, key=lambda p: (len(p.text), p.text, p.question)))
        self.cache.keep_in(self.design.cache)
        self.decoder.model.to(self._device)
        contexts = []
        for some in tqdm(list(minibatch(requests, _BATCH)), "Frozen features", delay=3, disable=None):
            if features := self._training_inputs(some).features:
                contexts.append(features.contexts)
        with self._precision(is_train=True):
            self._questions = self._encode_questions(questions)
        network = self._new_network(self._device).to(self._device)
        if network.latents:
            network.latents.fit(torch.cat(contexts), self._questions)
        if self.design.adversarial:
            self._adversary = Adversary(self, network, self._device_setting)
            self._adversary.train_shallow_reader(requests, questions)
            self._corpus = requests, questions
        self._network = network

    def learn(self, pairs: Sequence[Pair], drop: float) -> float:
        if not (usable := _usable(pairs)):
            return 0.0
        if self._questions is None:
            raise QGenError(
                "A commonsense model that was loaded from disk cannot be trained further: train a new one."
                if self.is_ready
                else "qgen is not ready to be trained: call nlp.initialize with the corpus first."
            )
        if self._adversary and self._adversary.is_due():
            self._adversary.teach(*self._corpus, self._training_inputs)
        set_dropout(self.weights(), drop)
        losses, backprop = self.model.begin_update(usable)
        backprop(self.model.ops.alloc1f(len(usable)) + 1)
        self._pairs += len(usable)
        return float(losses.sum())

    def step(self, sgd: Optimizer) -> None:
        if self._pairs and self._questions is not None:
            step(self.optimizer(), sgd, self._pairs)
            self._pairs = 0
            network = self.weights()
            network.steps += 1
            if network.latents:
                network.latents.remember(self._questions)

    def loss(self, pairs: Sequence[Pair]) -> float | None:
        """The mean negative log-likelihood of a token: with z_e from the prior, or from the posterior."""
        usable = sorted(_usable(pairs), key=lambda pair: len(pair.text))
        losses = self.blind_losses if self.design.validation == "prior" else self.model.predict
        total = sum(float(losses(some).sum()) for some in minibatch(usable, _BATCH))
        return total / sum(map(len, self._targets(self._lessons(usable)[1]))) if usable else None

    @torch.no_grad()
    def blind_losses(self, pairs: Sequence[Pair], inputs: Inputs | None = None) -> torch.Tensor:
        """Each question's negative log-likelihood, where no latent has seen it.

        `inputs` take the place of the pairs' own, to measure what those add.
        """
        inputs = inputs or self.inputs_of(pairs)
        steering = self.weights().eval().expect(inputs.features, len(pairs))
        return self.decoder.losses(steering, inputs.memory, self._targets(self._lessons(pairs)[1]))

    def inputs_of(self, pairs: Sequence[Pair]) -> Inputs:
        return self.inputs(self._lessons(pairs)[0], self._device_setting)

    def objective(self, pairs: Sequence[Pair], is_train: bool) -> tuple[torch.Tensor, torch.Tensor]:
        """Each question's negative log-likelihood, and the rest of the batch's summed loss."""
        network, device = self.weights().train(is_train), self._device_setting
        requests, questions = self._lessons(pairs)
        with self._precision(is_train):
            inputs, encoded = self.inputs(requests, device), self._encode_questions(questions)
        steering, penalty = network.infer(inputs.features, encoded)
        with self._precision(is_train):
            losses = self.decoder.losses(steering, inputs.memory, self._targets(questions))
        rest = penalty * len(pairs)
        if is_train and self._adversary and self._adversary.is_due():
            rest = rest + self._adversary.loss(requests, questions, inputs)
        return losses, rest

    def weights(self) -> Network:
        return self.network(self._device)

    def optimizer(self) -> torch.optim.Optimizer:
        if self._adam is None:
            network = self.weights()
            # The rate that a new prefix needs would wreck pretrained weights.
            shares = dict.fromkeys(network.tuned or (), self.design.tuning_rate)
            self._adam = make_adam(network.parameters(), shares)
        return self._adam

    def generate(self, requests: Sequence[Request], device: str) -> list[list[Draft]]:
        # Weights that are being trained stay beside their optimizer's state.
        return super().generate(requests, device if self._questions is None else self._device_setting)

    def from_disk(self, path: Path) -> None:
        super().from_disk(path)
        self._forget_training()

    @property
    def _device_setting(self) -> str:
        # A loaded model may be far from the device that trained it.
        return "cpu" if self._saved and not torch.cuda.is_available() else self.design.device

    @property
    def _device(self) -> str:
        return resolve_device(self._device_setting)

    def _precision(self, is_train: bool) -> torch.autocast:
        """For the pretrained models. At prediction, bfloat16 would make a question depend on its batch."""
        # Without these instructions, bfloat16 is slower. PyTorch 2.6 has no public test for them.
        is_quick = self._device == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return torch.autocast("cpu", torch.bfloat16, is_train and self.design.cpu_bfloat16 and is_quick)

    def _training_inputs(self, requests: Sequence[Request]) -> Inputs:
        with self._precision(is_train=True):
            return self.inputs(requests, self._device_setting)

    def _lessons(self, pairs: Sequence[Pair]) -> tuple[list[Request], list[str]]:
        lessons = [lesson(pair, self, self.design.seed) for pair in pairs]
        return [request for request, _ in lessons], [question for _, question in lessons]

    def _targets(self, questions: Sequence[str]) -> list[list[int]]:
        return [[*self.decoder.encode(text)[: MAX_DRAFT_TOKENS - 1], self.decoder.end] for text in questions]

    def _encode_questions(self, questions: Sequence[str]) -> torch.Tensor:
        if not self.design.latents:
            return torch.zeros(len(questions), 0, device=self._device)
        return self.encoder.questions(questions, self._device)


def _usable(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.answer_text]


def _forward(
    model: Model[Sequence[Pair], Floats1d], pairs: Sequence[Pair], is_train: bool
) -> tuple[Floats1d, Callable[[Floats1d], Any]]:
    """From pairs to their questions' losses. Only those numbers cross to Thinc, so a GPU needs no CuPy."""
    with torch.set_grad_enabled(is_train):
        losses, rest = model.attrs["learner"].objective(pairs, is_train)

    def backprop(weights: Floats1d) -> Sequence[Pair]:
        (losses @ losses.new_tensor(weights.tolist()) + rest).backward()
        return pairs

    return model.ops.asarray1f(losses.tolist()), backprop
