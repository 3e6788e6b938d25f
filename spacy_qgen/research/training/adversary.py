"""One round of the commonsense model's adversarial game."""

from collections.abc import Sequence

import torch

from ...models.process import resolve_device
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS
from ...models.seq2seq.templates import qa_prompt
from ...protocols import Request
from ..commonsense.completion import Completer
from ..commonsense.discriminator import Answers, contest
from ..commonsense.network import Network
from ..commonsense.sampler import Commonsense, Inputs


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

    def loss(self, requests: Sequence[Request], questions: Sequence[str], inputs: Inputs) -> torch.Tensor:
        """The discriminator's loss on real and sampled questions, plus the generator's policy gradient.

        The two share no weights and the reward is detached, so one backward pass serves both.
        """
        decoder, size = self._generator.decoder, len(requests)
        steering = self._network.steer(self._network.propose(inputs.features, [1] * size, [None] * size))
        chances = torch.rand(size, MAX_DRAFT_TOKENS)
        sampled = [ids for ids, _ in decoder.write(steering, inputs.memory, 1.0, chances)]
        real = self._score(requests, questions, is_real=True)
        generated = self._score(requests, list(map(decoder.decode, sampled)), is_real=False)
        loss, advantages = contest(real, generated)
        surprise = decoder.losses(steering, inputs.memory, sampled)
        return loss + self._generator.design.reward_weight * (advantages * surprise).sum()

    def _score(self, requests: Sequence[Request], questions: Sequence[str], is_real: bool) -> torch.Tensor:
        def read(prompts: list[str]) -> list[str]:
            return self._strong.complete(prompts, self._device)

        passages = [request.passage for request in requests]
        prompts = list(map(qa_prompt, passages, questions))
        strong = self._generator.cache.texts(self._strong.name, prompts, read) if is_real else read(prompts)
        shallow = self._shallow.answer(passages, questions, self._embed)
        given = [request.answer_text or "" for request in requests]
        return self._discriminator(Answers(*map(self._embed, (given, strong, shallow))))

    def _embed(self, texts: list[str]) -> torch.Tensor:
        return self._generator.encoder.words([text.lower() for text in texts], resolve_device(self._device))
