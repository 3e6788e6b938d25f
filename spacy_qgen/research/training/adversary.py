"""One round of the commonsense model's adversarial game."""

import json
from collections.abc import Callable, Iterable, Sequence

import torch
from tqdm import tqdm

from ...models.hub import logger
from ...models.process import resolve_device
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS
from ...models.seq2seq.templates import qa_prompt
from ...protocols import Request
from ..commonsense.completion import Completer
from ..commonsense.discriminator import Answers, advantages_of, contest
from ..commonsense.fitted_discriminator import FittedDiscriminator, clues_of
from ..commonsense.network import Network
from ..commonsense.sampler import Commonsense, Inputs
from ..commonsense.steering import Steering
from ..evaluation.estimates import Estimate

_BATCH = 32
_LOG_EVERY = 20  # updates


class Adversary:
    def __init__(self, generator: Commonsense, network: Network, device: str) -> None:
        assert network.discriminator and network.shallow_reader
        self._generator = generator
        self._network = network
        self._discriminator = network.discriminator
        self._shallow = network.shallow_reader
        self._strong = Completer(generator.design.strong_reader)
        self._device = device

    def train_shallow_reader(self, requests: Sequence[Request], questions: Sequence[str]) -> None:
        triples = [(r.passage, q, r.answer_text or "") for r, q in zip(requests, questions, strict=True)]
        self._shallow.fit(triples, self._embed, self._generator.design.reader_epochs)

    def is_due(self) -> bool:
        design = self._generator.design
        since = int(self._network.steps) - design.adversarial_after
        return since >= 0 and since % design.adversarial_every == 0

    def teach(
        self,
        requests: Sequence[Request],
        questions: Sequence[str],
        inputs_of: Callable[[Sequence[Request]], Inputs],
    ) -> None:
        """Starts a fitted discriminator on a sample of the corpus, before its first use."""
        discriminator = self._discriminator
        if not isinstance(discriminator, FittedDiscriminator) or discriminator.updates:
            return
        self._network.eval()
        leads, places = [], torch.randperm(len(requests))[: len(discriminator.memory)]
        for batch in tqdm(places.split(_BATCH), "Discriminator", delay=3, disable=None):
            some = [requests[place] for place in batch]
            with torch.no_grad():
                _, sampled = self._sample(some, inputs_of(some))
            leads.append(self._leads(some, [questions[place] for place in batch], sampled))
        discriminator.start(torch.cat(leads))
        _log("held-out pairs, before its first use", discriminator.record()["first"])

    def loss(self, requests: Sequence[Request], questions: Sequence[str], inputs: Inputs) -> torch.Tensor:
        """The generator's policy gradient, plus the loss of a discriminator that learns by steps.

        The two share no weights and the reward is detached, so one backward pass serves both.
        """
        decoder, discriminator = self._generator.decoder, self._discriminator
        steering, sampled = self._sample(requests, inputs)
        if isinstance(discriminator, FittedDiscriminator):
            leads = self._leads(requests, questions, sampled)
            loss, advantages = leads.new_zeros(()), advantages_of(discriminator(leads))
            discriminator.update(leads)
            if discriminator.updates % _LOG_EVERY == 0:
                _log("new pairs since its first use", discriminator.record()["later"])
        else:
            real = self._score(requests, questions, is_real=True)
            generated = self._score(requests, list(map(decoder.decode, sampled)), is_real=False)
            loss, advantages = contest(real, generated)
        surprise = decoder.losses(steering, inputs.memory, sampled)
        return loss + self._generator.design.reward_weight * (advantages * surprise).sum()

    def _sample(self, requests: Sequence[Request], inputs: Inputs) -> tuple[Steering, list[list[int]]]:
        size = len(requests)
        steering = self._network.propose(inputs.features, [1] * size, [None] * size)
        written = self._generator.decoder.write(
            steering, inputs.memory, 1.0, torch.rand(size, MAX_DRAFT_TOKENS)
        )
        return steering, [ids for ids, _ in written]

    def _score(self, requests: Sequence[Request], questions: Sequence[str], is_real: bool) -> torch.Tensor:
        return self._discriminator(self._answers(requests, questions, is_real))

    def _leads(
        self, requests: Sequence[Request], real: Sequence[str], sampled: list[list[int]]
    ) -> torch.Tensor:
        generated = [self._generator.decoder.decode(ids) or "?" for ids in sampled]
        leads = self._clues(requests, real, is_real=True) - self._clues(requests, generated, is_real=False)
        # One question can read a little differently in two batches.
        return leads * leads.new_tensor([a != b for a, b in zip(real, generated, strict=True)])[:, None]

    def _clues(self, requests: Sequence[Request], questions: Sequence[str], is_real: bool) -> torch.Tensor:
        def score(keys: list[str]) -> Iterable[str]:
            prompts, answers = zip(*map(json.loads, keys), strict=True)
            return map(str, self._strong.likelihoods(prompts, answers, self._device))

        keys = [
            json.dumps([qa_prompt(request.passage, question), request.answer_text])
            for request, question in zip(requests, questions, strict=True)
        ]
        found = self._generator.cache.texts(self._strong.name, keys, score) if is_real else score(keys)
        encoder = self._generator.encoder
        vectors = (encoder.questions if is_real else encoder.samples)(questions, resolve_device(self._device))
        likelihoods = vectors.new_tensor(list(map(float, found)))
        return clues_of(self._answers(requests, questions, is_real), likelihoods, vectors)

    def _answers(self, requests: Sequence[Request], questions: Sequence[str], is_real: bool) -> Answers:
        def read(prompts: list[str]) -> list[str]:
            return self._strong.complete(prompts, self._device)

        passages = [request.passage for request in requests]
        prompts = list(map(qa_prompt, passages, questions))
        strong = self._generator.cache.texts(self._strong.name, prompts, read) if is_real else read(prompts)
        shallow = self._shallow.answer(passages, questions, self._embed)
        given = [request.answer_text or "" for request in requests]
        return Answers(*map(self._embed, (given, strong, shallow)))

    def _embed(self, texts: list[str]) -> torch.Tensor:
        return self._generator.encoder.words([text.lower() for text in texts], resolve_device(self._device))


def _log(pairs: str, accuracy: Estimate) -> None:
    if accuracy["total"]:
        logger.warning(
            f"The discriminator is right on {accuracy['value']:.1%} of {accuracy['total']} {pairs}."
        )
