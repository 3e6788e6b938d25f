"""What the plans, writers and checks hand each other. All of it is frozen."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, runtime_checkable

from ..delex.names import Mask, Names
from ..delex.placeholders import Mention
from ..lang.base import LanguageRules
from ..protocols import Target
from ..question import Entity, Rejection
from ..text.compare import content_words, has_forms, roots
from ..text.passages import Outline, Passage, Span
from ..text.peers import Peers
from ..text.terms import Terms


@dataclass(frozen=True, eq=False)
class Source:
    """One document, as its search reads it."""

    outline: Outline
    masked: Sequence[Mention] = ()  # what no model may see
    spans: Callable[[], Sequence[Target]] = tuple  # the possible answers, ranked when they are first needed
    bold: Sequence[Span] = ()

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.outline, self.bold, self.spans)

    @cached_property
    def peers(self) -> Peers:
        return Peers(self.outline, self.spans)

    @cached_property
    def names(self) -> Names:
        return Names(self.outline.text, self.masked, self.outline.lang)


@dataclass(frozen=True)
class Kind:
    name: str
    is_quoted: bool = False  # its stem is a sentence of the text, which no other item may share
    is_inferred: bool = False  # its answer need not stand in the text
    # For a kind whose answer must be chosen before it is written: whether a span will do.
    suits: Callable[[Source, Target], bool] | None = None
    reach: float = 1.0  # how high its good items score, beside good short questions
    needs_a_model: bool = True


@dataclass(frozen=True, eq=False)
class Idea:
    """Something that a quiz should ask about. A plain passage is an idea with no name."""

    name: str
    source: str  # "topic", "objective", "term", "heading" or "passage"
    weight: float
    places: Sequence[Target]  # the passages that explain it, the best first
    words: frozenset[str] = frozenset()  # roots, of which a question on it has some
    mentions: Sequence[Span] = ()  # of a term, the best explained first

    @property
    def is_required(self) -> bool:
        """Whether the user or the document says that it must be asked about."""
        return self.source in ("topic", "objective")

    @property
    def focus(self) -> str:
        """What the writer is told to ask about. It sees the heading anyway."""
        return "" if self.source == "heading" else self.name

    def covers(self, item: "Item") -> bool:
        """A term must be named. Any other idea's question must come from its passages."""
        said = f"{item.text} {item.task.answer or item.answer or ''}"
        if self.mentions:
            return has_forms(content_words(said, item.lang), content_words(self.name, item.lang), item.lang)
        is_there = any(each.start <= start < each.end for each in self.places for start, _ in item.evidence)
        return is_there and bool(self.words & roots(said, item.lang) or not self.words)


@dataclass(frozen=True, eq=False)
class Task:
    """What to write: `count` questions on a passage, for `answer` if there is one."""

    source: Source
    kind: Kind
    target: Target  # the answer, or else the part of the passage to ask about
    passage: Passage
    answer: str | None = None
    answer_index: int | None = None  # of a supplied answer
    is_free: bool = False  # the answer is not in the text, and the target is the sentence closest to it
    count: int = 1
    retry: int = 0
    opening: str = ""  # words that the question should start with
    tried: tuple[str, ...] = ()  # the drafts of earlier tries
    bar: float = 0.0  # a draft that scores less may wait while other targets are tried
    deferred: tuple["Item", ...] = ()  # drafts that have waited, and need not be written again
    aim: float = 0.0  # a checked item that scores less is kept only for want of better ones
    idea: Idea | None = None
    style: str = ""  # of a deep question: "why", "compare" or "apply"
    cue: Span | None = None  # the sentence with its reason, contrast or rule
    secrets: tuple[str, ...] = ()  # the keys of other questions, which this one must not state
    is_last_try: bool = False
    statements: tuple[Span, ...] = ()  # for a writer that drafts one question on each of these sentences

    @property
    def lang(self) -> LanguageRules:
        return self.source.outline.lang

    @property
    def is_supplied(self) -> bool:
        return self.answer_index is not None

    @property
    def focus(self) -> str:
        return self.idea.focus if self.idea else ""

    @property
    def headings(self) -> list[Span]:
        return self.source.outline.headings(self.target.start)

    @property
    def sentences(self) -> list[Span]:
        """Those of the passage that may be asked about, or that hold the answer."""
        asides, held = self.source.outline.asides, self.answer_span or (0, 0)
        spans = self.passage.sentences
        return [(a, b) for a, b in spans if 0 in asides[a:b] or (a < held[1] and held[0] < b)] or list(spans)

    def mask(self) -> Mask:
        """For one prompt: `hide` what is sent, and `restore` what comes back."""
        return Mask(self.source.names, self.passage.source)

    @property
    def whole_answer(self) -> str | None:
        """With the rest of any masked name that holds it, so that it gets the passage's placeholder."""
        if not (span := self.answer_span):
            return self.answer
        names = [each for each in self.source.masked if each.start < span[1] and span[0] < each.end]
        edges = [*span, *(edge for each in names for edge in (each.start, each.end))]
        return self.source.outline.text[min(edges) : max(edges)]

    @property
    def answer_span(self) -> Span | None:
        return (self.target.start, self.target.end) if self.answer and not self.is_free else None


@dataclass(frozen=True)
class Item:
    """A question in the making. Its spans index the document."""

    task: Task
    text: str
    answer: str | None = None
    answer_span: Span | None = None
    evidence: tuple[Span, ...] = ()
    score: float = 0.5
    entities: tuple[Entity, ...] = ()
    choices: tuple[str, ...] = ()
    explanation: str | None = None
    also_right: tuple[str, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    # Forms to keep in its place. The one whose answer the document has least often is taken.
    variants: tuple["Item", ...] = ()
    signals: Mapping[str, float] = field(default_factory=dict)  # what the steps measured, for the score

    @property
    def lang(self) -> LanguageRules:
        return self.task.lang

    @property
    def misses_term(self) -> bool:
        """Whether it was to be on a term, and does not name it."""
        idea = self.task.idea
        return bool(idea and idea.mentions and not idea.covers(self))

    def rng(self, seed: int, purpose: str) -> random.Random:
        """Its own, so that no result depends on the batch."""
        return random.Random(f"{seed} {purpose} {self.text}")

    def after(self, verdict: "Verdict") -> "Verdict":
        """A step's verdict on it, as it is reported."""
        return self.rejected(verdict) if isinstance(verdict, Rejection) else verdict

    def rejected(self, rejection: Rejection) -> Rejection:
        """With the key and the options, unless it is of another wording."""
        is_own = rejection.draft == self.text
        return replace(rejection, answer=self.answer, choices=self.choices) if is_own else rejection


class Dismissal(Rejection):
    """A rejection that ends its task: another wording would fare no better, and cost as much again."""


class Deferral(Dismissal):
    """No rejection yet: the draft and those behind it go back to the plan."""


Verdict = Item | Rejection
Check = Callable[[Sequence[Item]], Iterable[Verdict]]  # a verdict for each item, in order


class Steps(NamedTuple):
    """The checks in their order: those that take one draft at a time, and then those that take a batch."""

    cheap: Sequence[Check]
    dear: Sequence[Check]


@runtime_checkable
class Writer(Protocol):
    def write(self, tasks: Sequence[Task]) -> Sequence[Sequence[Verdict]]:
        """Each task's items, the best first and in the document's own words."""


class Critic(Protocol):
    @property
    def aim(self) -> float:
        """The score of a question that is worth keeping at once."""

    def __call__(self, items: Sequence[Item]) -> Iterable[Verdict]:
        """Each with its score, unless it is rejected."""


class Case(NamedTuple):
    """An answer to hold against the text. For a statement, it is "true" or "false"."""

    task: Task
    question: str
    answer: str
    premise: str = ""
    is_option: bool = False  # one of several that the text may well mention
    is_denied: bool = False  # what must be shown is that the text rules the answer out

    @property
    def is_statement(self) -> bool:
        return self.answer in ("true", "false") and not self.question.endswith("?")


Verifier = Callable[[Sequence[Case]], Sequence[float]]  # how likely each premise is to bear its answer out
Guesser = Callable[[Sequence[Item]], Sequence[Sequence[str]]]  # wrong answers that might tempt a pupil


class Judges(NamedTuple):
    """The models that check a writer's items in one language."""

    verifier: Verifier
    critic: Critic | None
    pupil: Verifier | None
    verifies_passages: bool = True  # or else only the evidence, for a verifier that reads slowly


class Outcome(NamedTuple):
    """What came of a task."""

    task: Task
    missing: int
    tried: tuple[str, ...]  # its drafts, and those of earlier tries
    deferred: Sequence[Item] = ()


class Plan(Protocol):
    """Where a search gets its tasks."""

    requested: int
    refused: Sequence[Rejection]  # what was asked for, and can become no task
    notes: dict[str, None]  # sentences for the report on what was passed over, as an ordered set

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        """After the `last` round. No task ends the search."""

    def explain(self, has_kept: bool, has_rejected: bool) -> list[str]:
        """Why the search ended with too few questions, in sentences."""
