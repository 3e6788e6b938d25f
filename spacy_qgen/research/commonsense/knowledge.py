"""The triples for a passage and its answer: ConceptNet's, and COMET's inferences."""

from collections.abc import Sequence

from ...lang.en.words import FUNCTION_WORDS
from ...protocols import Request, Triple
from ...text.compare import roots
from ...text.sentences import split
from .atomic import RELATIONS, prompt
from .cache import Cache
from .completion import Completer
from .conceptnet import ConceptNet
from .design import Design

_EVENT_WORDS = 16  # ATOMIC's own events have about five


class Knowledge:
    def __init__(self, design: Design, cache: Cache) -> None:
        self.conceptnet = (
            ConceptNet(design.conceptnet, design.hops, design.triples_per_hop, design.hub_size)
            if design.conceptnet
            else None
        )
        self._comet = Completer(design.comet) if design.comet else None
        self._events = design.events
        self._cache = cache

    def triples(self, requests: Sequence[Request], device: str) -> list[tuple[Triple, ...]]:
        inferred = self._inferences([request.passage for request in requests], device)
        return [
            (
                *(self.conceptnet.triples(each.passage, each.answer_text or "") if self.conceptnet else ()),
                *own,
            )
            for each, own in zip(requests, inferred, strict=True)
        ]

    def _inferences(self, passages: Sequence[str], device: str) -> list[list[Triple]]:
        if (comet := self._comet) is None:
            return [[] for _ in passages]
        asked = [
            [(event, r) for event in events_of(text, self._events) for r in RELATIONS] for text in passages
        ]
        prompts = [prompt(*both) for own in asked for both in own]
        found = self._cache.texts(comet.name, prompts, lambda new: comet.complete(new, device))
        tails = dict(zip(prompts, found, strict=True))
        return [
            [(*both, tail) for both in own if (tail := tails[prompt(*both)]).lower() not in ("", "none")]
            for own in asked
        ]


def concepts_of(request: Request, triples: Sequence[Triple]) -> str:
    """The nodes that the passage and the answer lack, as a line for the decoder to read."""
    known = roots(f"{request.passage} {request.answer_text}")
    nodes = dict.fromkeys(node for head, _, tail in triples for node in (head, tail))
    return "Related: " + ", ".join(node for node in nodes if not roots(node) <= known)


def events_of(passage: str, count: int) -> list[str]:
    """The sentence starts with the most content words. They serve all of a passage's answers."""
    sentences = (passage[start:end].rstrip(".!?").split()[:_EVENT_WORDS] for start, end, *_ in split(passage))
    ranked = sorted(
        filter(None, sentences), key=lambda words: -len(set(map(str.lower, words)) - FUNCTION_WORDS)
    )
    return list(dict.fromkeys(map(" ".join, ranked)))[:count]
