"""From a batch of assignments to checked queries, with a chat model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spacy.language import Language

from ..corpus.order import Order
from ..delex.placeholders import Mention
from ..delex.strategies import get_strategy, is_masking, mentions_of
from ..models.conversation import Usage
from ..models.entailment import Entailment
from ..models.hub import TUNED
from ..models.process import check_device
from ..pipeline.chat import make_conversation, verifier_name
from ..pipeline.load import build_recognizer
from ..protocols import Strategy
from ..text.passages import entities_of
from .brief import Brief
from .collection import Collection
from .drafting import draft
from .grounding import check_hops, check_references
from .judge import Judge
from .neighbours import Neighbours
from .prompter import FindNames, Prompter
from .queries import Assignment, Outcome, Query
from .rewording import Rewording
from .rules import Rules

Step = Callable[[Sequence[Query]], Sequence[Outcome]]


class ChatMaker:
    def __init__(self, corpus: Collection, brief: Brief) -> None:
        brief.order.import_code()
        get: Callable[..., Any] = brief.order.settings.get
        model, endpoint, device = get("model", TUNED), get("endpoint"), get("device", "auto")
        check_device(device)
        conversation = make_conversation(model, endpoint, device, get("transcript"))
        verifier = verifier_name(get("entailment", "auto"), model, endpoint)
        self.prompter = Prompter(conversation, get("prompts"), _name_finder(brief.order))
        self.judge = Judge(self.prompter, None if verifier == "chat" else Entailment(verifier, device))
        self._brief = brief
        self._neighbours = Neighbours(corpus, self.judge, brief.neighbours)
        rules, least = Rules(corpus, brief), get("min_score", 0)
        self._steps: list[Step] = [  # the cheapest first
            lambda queries: [rules.fault_of_reference(each) or each for each in queries],
            partial(check_references, corpus, self.judge),
            lambda queries: [each if each.score >= least else each.rejected("low_score") for each in queries],
            partial(check_hops, corpus, self.judge),
            Rewording(corpus, brief, rules, self.judge),
            self._neighbours.check_unanswerable,
        ]

    @property
    def usage(self) -> Usage:
        return self.prompter.conversation.usage

    def write(self, assignments: Sequence[Assignment]) -> list[Outcome]:
        outcomes = draft(self.prompter, self._brief, assignments)
        for step in self._steps:
            alive = {at: each for at, each in enumerate(outcomes) if isinstance(each, Query)}
            for at, outcome in zip(alive, step(list(alive.values())), strict=True):
                outcomes[at] = outcome
        return outcomes

    def label(self, queries: Sequence[Query]) -> list[Query]:
        return self._neighbours.label(queries)


def _name_finder(order: Order) -> FindNames | None:
    strategy = get_strategy(str(order.settings.get("strategy", "none")))
    if not is_masking(strategy.name):
        return None
    return partial(
        _names_in, build_recognizer(order.entities, str(order.settings.get("device", "auto"))), strategy
    )


def _names_in(nlp: Language, strategy: Strategy, text: str) -> list[Mention]:
    return mentions_of(entities_of(nlp(text)), strategy)
