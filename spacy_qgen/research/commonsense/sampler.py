"""The generator of deep questions: the frozen models, the trained network, and decoding."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.util import minibatch

from ...errors import QGenError
from ...models.process import one_at_a_time, resolve_device
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS
from ...models.seq2seq.templates import INSTRUCTION, fill
from ...protocols import Draft, Request, Triple
from .beams import Written
from .cache import Cache
from .decoder import Decoder, Memory
from .design import Design
from .encoder import Encoder
from .graph import graphs_of
from .knowledge import Knowledge, concepts_of
from .latents import Features
from .network import Network
from .storage import load_weights, read_design, save

_CPU_ROWS = 48  # drafts that are decoded together
_GPU_ROWS = 256


class Inputs(NamedTuple):
    """What the frozen parts make of a batch of requests."""

    features: Features | None  # None where there are no latents to use them
    passages: Memory
    concepts: Memory  # empty unless the decoder reads the graph
    triples: list[tuple[Triple, ...]]

    @property
    def memory(self) -> Memory:
        """Each was encoded alone, and the decoder attends to both."""
        return list(map(torch.cat, zip(self.passages, self.concepts, strict=False))) or self.passages


class Commonsense:
    name = "commonsense"
    kind = "deep"
    takes_answer = True
    strategy: str | None = "none"
    rare_words: Sequence[str] = ()
    language: str | None = "en"

    def __init__(self, design: Design) -> None:
        self._set_up(design, None)

    def _set_up(self, design: Design, saved: Path | None) -> None:
        self.design = design
        self.cache = Cache()
        self.encoder = Encoder(design.encoder, self.cache)
        self._knowledge = Knowledge(design, self.cache) if design.has_graph else None
        self._saved = saved
        self._network: Network | None = None
        self._spelled: dict[str, bool] = {}
        self._decoder: Decoder | None = None

    @property
    def decoder(self) -> Decoder:
        with one_at_a_time():
            self._decoder = self._decoder or Decoder(self.design.decoder)
            return self._decoder

    @property
    def is_ready(self) -> bool:
        return self._network is not None or self._saved is not None

    def network(self, device: str) -> Network:
        """On the device, and the decoder with it."""
        if not self.is_ready:
            raise QGenError(
                "The commonsense model is not trained: load a pipeline that `spacy train` has written, as in "
                "`python -m spacy project run commonsense`."
            )
        with one_at_a_time():
            if self._network is None:
                network = self._new_network(device)
                if self._saved:
                    load_weights(network, self._saved)
                self._network = network
        self.decoder.model.to(device)
        return self._network.to(device)

    def spells(self, text: str) -> bool:
        if (spelled := self._spelled.get(text)) is None:
            ids = self.decoder.encode(text)
            spelled = self.decoder.decode(ids) == text and self.decoder.tokenizer.unk_token_id not in ids
            if len(text) <= 3:  # single characters are asked about for every passage
                self._spelled[text] = spelled
        return spelled

    def inputs(self, requests: Sequence[Request], device: str) -> Inputs:
        """`device` may be "auto", so that COMET can take the CPU where CTranslate2 cannot use the GPU."""
        nothing: list[tuple[Triple, ...]] = [()] * len(requests)
        triples = self._knowledge.triples(requests, device) if self._knowledge else nothing
        features, device = None, resolve_device(device)
        if self.design.latents:
            graphs = graphs_of(triples, lambda t: self.encoder.words(t, device)) if self._knowledge else None
            features = Features(self.encoder.contexts(requests, device), graphs)
        prompts = [fill(INSTRUCTION, request) for request in requests if self.decoder.sees_passage]
        is_read = self._knowledge and self.design.graph_text and self.decoder.sees_passage
        concepts = list(map(concepts_of, requests, triples)) if is_read else []
        read = partial(self.cache.tensors, self.design.decoder, run=self.decoder.read)
        return Inputs(features, read(prompts), read(concepts), triples)

    def generate(self, requests: Sequence[Request], device: str) -> list[list[Draft]]:
        """Each draft, or each beam search, has its own sample of z_e, which depends on the request alone."""
        resolved = resolve_device(device)
        network = self.network(resolved).eval()
        wanted = [
            place
            for place, request in enumerate(requests)
            if self._fits(request) and (self._varies or not request.retry)
        ]
        wanted.sort(key=lambda place: len(requests[place].passage))  # so that batches need little padding
        drafts: list[list[Draft]] = [[] for _ in requests]
        most = max([self.design.beams, *(request.drafts for request in requests)])
        for places in minibatch(wanted, max((_CPU_ROWS if resolved == "cpu" else _GPU_ROWS) // most, 1)):
            written = self._write(network, [requests[place] for place in places], device)
            for place, own in zip(places, written, strict=True):
                drafts[place] = own
        return drafts

    def to_disk(self, path: Path) -> None:
        if self.is_ready:
            save(path, self.design, self._network or self.network("cpu"))

    def from_disk(self, path: Path) -> None:
        if any(path.iterdir()):  # it may have been saved before it was trained
            self._set_up(read_design(path, self.design), path)

    def _new_network(self, device: str) -> Network:
        size = self.encoder.size(device) if self.design.latents or self.design.adversarial else 0
        decoder = self.decoder
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.design.seed)
            return Network(self.design, size, decoder)

    @property
    def _varies(self) -> bool:
        """With nothing to sample, every draft would be the same."""
        return (self.design.latents and self.design.spread > 0) or self.design.temperature > 0

    def _fits(self, request: Request) -> bool:
        """A prompt that does not fit gets no drafts, where cutting it would cut the answer."""
        decoder = self.decoder
        return len(decoder.encode(fill(INSTRUCTION, request))) + 2 <= decoder.max_prompt_tokens

    @torch.no_grad()
    def _write(self, network: Network, requests: list[Request], device: str) -> Iterator[list[Draft]]:
        inputs = self.inputs(requests, device)
        decode = self._search if self.design.beams > 1 else self._sample
        for own, triples in zip(decode(network, requests, inputs), inputs.triples, strict=True):
            # One that hit the limit is cut off, and would pass for whole with a question mark added.
            whole = [(ids, score) for ids, score in own if ids[-1] == self.decoder.end]
            yield [Draft(self.decoder.decode(ids), score, triples) for ids, score in whole]

    def _sample(self, network: Network, requests: list[Request], inputs: Inputs) -> list[list[Written]]:
        counts = [request.drafts if self._varies else 1 for request in requests]
        randoms = list(map(_random_for, requests))
        steering = network.propose(inputs.features, counts, randoms)
        chances = [
            torch.rand(n, MAX_DRAFT_TOKENS, generator=own) for n, own in zip(counts, randoms, strict=True)
        ]
        memory = [own for own, count in zip(inputs.memory, counts, strict=False) for _ in range(count)]
        written = iter(self.decoder.write(steering, memory, self.design.temperature, torch.cat(chances)))
        return [list(islice(written, count)) for count in counts]

    def _search(self, network: Network, requests: list[Request], inputs: Inputs) -> list[list[Written]]:
        steering = network.propose(inputs.features, [1] * len(requests), list(map(_random_for, requests)))
        found = self.decoder.search(
            steering, inputs.memory, len(requests), self.design.beams, MAX_DRAFT_TOKENS
        )
        return [own[: request.drafts] for own, request in zip(found, requests, strict=True)]


def _random_for(request: Request) -> torch.Generator:
    key = repr((request.seed, request.retry, request.passage, request.answer_text))
    return torch.Generator().manual_seed(int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]))
