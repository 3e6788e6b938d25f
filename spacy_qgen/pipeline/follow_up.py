"""One more question, or one more check, on a document that has questions already."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..ask.ledger import Ledger
from ..ask.records import Check, Idea, Item, Verdict
from ..ask.search import Search, question_of
from ..errors import QGenError
from ..kinds.catalog import kinds_named
from ..plan.chosen import ChosenTargets
from ..plan.ideas import idea_at, ideas_of
from ..plan.main_ideas import MainIdeas
from ..question import Question, Rejection, Report
from ..text.passages import Span
from ..writers.foreign import item_of
from .assembly import run
from .checking import Checker, verdicts_on
from .component import component_of
from .pages import with_page
from .pieces import pipe_in_pieces

OnCount = Callable[[int], object]


class Wish(NamedTuple):
    """What to ask about. With neither an idea nor a span, it is whatever has no question yet."""

    kind: str
    idea: str | None = None
    span: Span | None = None


class Checked(NamedTuple):
    question: Question  # in its own words, and with the evidence and score of a check that it passed
    fault: Rejection | None


class FollowUp:
    """The document is annotated once. All offsets index `doc.text`."""

    def __init__(self, nlp: Language, doc: Doc, on_tokens: OnCount | None = None) -> None:
        component = component_of(nlp)
        (self._doc,) = pipe_in_pieces(nlp, [doc], on_tokens, disable=[component.name])
        self._source = component.source_of(self._doc)
        self._settings = settings = component.settings.for_language(self._source.outline.lang)
        self._checker = Checker(settings.witness, component.chat if settings.verify else None)
        if not self._source.outline.sentences:
            raise QGenError("The text has no sentence.")

    def ask(self, wish: Wish, others: Sequence[Question], on_step: OnCount) -> tuple[list[Question], Report]:
        """At most one question, which neither repeats one of the `others` nor gives it away."""
        kinds = kinds_named(wish.kind, self._settings.generator)
        settings = replace(self._settings, n=1, total=None, kinds=kinds, topics=())
        earlier = list(self._items(others))
        ideas = self._wished(wish, earlier)
        plan = (
            MainIdeas(self._source, ideas, settings, earlier)
            if settings.picks_answers
            else ChosenTargets(self._source, ideas, settings)
        )
        search = Search(self._source, plan, self._ledger(earlier), kinds=kinds)
        run({self._source: search}, settings, on_step)
        questions, report = search.result()
        return [with_page(each, self._doc) for each in questions], report

    def check(self, question: Question, others: Sequence[Question]) -> Checked:
        """Against its own evidence, and if that fails, against what the whole text says."""
        verdict = self._verdict(question, self._grounds(question))
        if isinstance(verdict, Rejection) and question.evidence:
            verdict = self._verdict(question, ())
        if isinstance(verdict, Rejection):
            return Checked(replace(question, score=0.0), verdict)
        found = with_page(question_of(verdict), self._doc)
        names = ("answer_start", "answer_end", "score", "entities", "evidence", "meta")
        checked = replace(question, **{name: found[name] for name in names})
        if not question.context_start <= found.context_start <= found.context_end <= question.context_end:
            checked = replace(checked, context_start=found.context_start, context_end=found.context_end)
        return Checked(checked, self._ledger(list(self._items(others))).conflict(verdict))

    def covered(self, question: Question, names: Sequence[str]) -> list[str]:
        """Those of the named ideas that it is on."""
        return [name for item in self._items([question]) for name in names if self._idea(name).covers(item)]

    def _verdict(self, question: Question, grounds: Sequence[Span]) -> Verdict:
        item = item_of(self._source, question, grounds=grounds)
        return next(verdicts_on(self._steps, [item]))

    def _wished(self, wish: Wish, earlier: Sequence[Item]) -> list[Idea]:
        if wish.span:
            return [idea_at(self._source, *wish.span)]
        if wish.idea:
            idea = self._idea(wish.idea)  # a question that misses a term is rejected only if that is a topic
            return [replace(idea, source="topic") if idea.mentions else idea]
        return [each for each in self._own_ideas if not any(map(each.covers, earlier))] or self._own_ideas

    def _idea(self, name: str) -> Idea:
        return self._named.get(name) or ideas_of(self._source, [name])[0]

    @cached_property
    def _steps(self) -> list[Check]:
        return list(self._checker.steps(self._source))

    @cached_property
    def _own_ideas(self) -> list[Idea]:
        return ideas_of(self._source)

    @cached_property
    def _named(self) -> dict[str, Idea]:
        return {each.name: each for each in reversed(self._own_ideas)}

    def _items(self, questions: Sequence[Question]) -> Iterator[Item]:
        drafts = ((replace(each, kind=""), self._grounds(each)) for each in questions)
        items = (item_of(self._source, draft, grounds=grounds) for draft, grounds in drafts)
        return (each for each in items if isinstance(each, Item))

    def _grounds(self, question: Question) -> list[Span]:
        """Its evidence, as whole sentences."""
        own = (each for each in question.evidence if each.document is None)
        return sorted({span for each in own for span in self._source.outline.spans(each.start, each.end)})

    def _ledger(self, items: Sequence[Item]) -> Ledger:
        ledger = Ledger(is_strict=self._settings.picks_answers)
        for item in items:
            ledger.add(item)
        return ledger
