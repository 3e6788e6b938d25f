"""From a batch of assignments to checked queries, with a chat model."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from spacy.language import Language

from ..corpus.order import Order
from ..delex.placeholders import Mention
from ..delex.strategies import get_strategy, is_masking, mentions_of
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..models.conversation import Usage
from ..models.entailment import Entailment
from ..models.hub import ENTAILMENT, TUNED
from ..models.process import check_device
from ..pipeline.chat import make_conversation, verifier_name
from ..pipeline.hiding import check_capitals
from ..pipeline.load import build_recognizer
from ..protocols import Strategy
from ..text.passages import entities_of
from ..text.plain_facts import entities_in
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
_Job = TypeVar("_Job")
_Done = TypeVar("_Done")


class ChatMaker:
    def __init__(self, corpus: Collection, brief: Brief) -> None:
        brief.order.import_code()
        get: Callable[..., Any] = brief.order.settings.get
        model, endpoint, device = get("model", TUNED), get("endpoint"), get("device", "auto")
        check_device(device)
        self._conversation = make_conversation(model, endpoint, device, get("transcript"))
        self._verifier = verifier_name(get("entailment", "auto"), model, endpoint)
        self._entailment = None if self._verifier == "chat" else Entailment(self._verifier, device)
        self._corpus = corpus
        self._brief = brief
        self.judge = cache(self._judge)
        self.judge(corpus.lang(0))  # wrong prompts or a wrong strategy are refused now

    @property
    def usage(self) -> Usage:
        return self._conversation.usage

    def write(self, assignments: Sequence[Assignment]) -> list[Outcome]:
        return self._by_language(self._write, assignments, [each.excerpts[0].place for each in assignments])

    def label(self, queries: Sequence[Query]) -> list[Query]:
        return self._by_language(self._label, queries, [each.home for each in queries])

    def _by_language(
        self, work: Callable[[Judge, list[_Job]], list[_Done]], jobs: Sequence[_Job], places: Sequence[int]
    ) -> list[_Done]:
        languages = list(map(self._corpus.lang, places))
        done = {
            lang: iter(
                work(self.judge(lang), [j for j, own in zip(jobs, languages, strict=True) if own is lang])
            )
            for lang in dict.fromkeys(languages)
        }
        return [next(done[lang]) for lang in languages]

    def _judge(self, lang: LanguageRules) -> Judge:
        order, prompts = self._brief.order, self._brief.order.settings.get("prompts")
        prompter = Prompter(
            self._conversation, str(prompts) if prompts else None, _name_finder(order, lang), lang
        )
        is_unread = self._verifier == ENTAILMENT and lang is not ENGLISH  # the default knows only English
        return Judge(prompter, None if is_unread else self._entailment)

    def _write(self, judge: Judge, assignments: list[Assignment]) -> list[Outcome]:
        corpus, brief = self._corpus, self._brief
        rules, least = Rules(corpus, brief), float(str(brief.order.settings.get("min_score", 0)))
        steps: list[Step] = [  # the cheapest first
            lambda queries: [rules.fault_of_reference(each) or each for each in queries],
            partial(check_references, corpus, judge),
            lambda queries: [each if each.score >= least else each.rejected("low_score") for each in queries],
            partial(check_hops, corpus, judge),
            Rewording(corpus, brief, rules, judge),
            Neighbours(corpus, judge, brief.neighbours).check_unanswerable,
        ]
        outcomes = draft(judge.prompter, brief, assignments)
        for step in steps:
            alive = {at: each for at, each in enumerate(outcomes) if isinstance(each, Query)}
            for at, outcome in zip(alive, step(list(alive.values())), strict=True):
                outcomes[at] = outcome
        return outcomes

    def _label(self, judge: Judge, queries: list[Query]) -> list[Query]:
        return Neighbours(self._corpus, judge, self._brief.neighbours).label(queries)


def _name_finder(order: Order, lang: LanguageRules) -> FindNames | None:
    strategy = get_strategy(str(order.settings.get("strategy", "none")))
    if not is_masking(strategy.name):
        return None
    if lang is not ENGLISH:
        return partial(_capitalized_names, lang, strategy)
    return partial(
        _names_in, build_recognizer(order.entities, str(order.settings.get("device", "auto"))), strategy
    )


def _names_in(nlp: Language, strategy: Strategy, text: str) -> list[Mention]:
    return mentions_of(entities_of(nlp(text)), strategy)


def _capitalized_names(lang: LanguageRules, strategy: Strategy, text: str) -> list[Mention]:
    check_capitals(lang)
    return mentions_of(entities_in(text, lang, is_wary=True), strategy)
