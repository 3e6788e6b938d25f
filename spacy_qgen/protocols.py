"""What a config can swap, and the small records that those parts exchange."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from spacy.tokens import Doc

import spacy_qgen  # for an annotation that imports the records only when it is resolved

Scorer = Callable[..., dict[str, Any]]

Triple = tuple[str, str, str]  # head, relation and tail


@dataclass(frozen=True)
class Request:
    """One job for a generator. The passage is delexicalized, and `answer` is a (start, end) in it."""

    passage: str
    answer: tuple[int, int] | None = None
    drafts: int = 5
    opening: str = ""  # words that each draft should start with
    seed: int = 0
    free_answer: str | None = None  # one that is no span of the passage, for deep questions
    retry: int = 0  # how many requests for this answer came before, so that a sampler does not repeat itself
    sentence: str = field(default="", compare=False)  # the answer's, for a draft ranker

    @property
    def answer_text(self) -> str | None:
        return self.passage[slice(*self.answer)] if self.answer else self.free_answer


@dataclass(frozen=True)
class Draft:
    """A generated question, with its mean log-probability per token, and the knowledge that it drew on."""

    text: str
    score: float = 0.0
    triples: tuple[Triple, ...] = ()


@dataclass(frozen=True)
class Target:
    """A span of the document that is worth asking about. `score` runs from 0 to 1."""

    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Reading:
    """A reader's answer, empty where it finds none, and its confidence from 0 to 1."""

    text: str
    score: float


@runtime_checkable
class Generator(Protocol):
    takes_answer: bool
    strategy: str | None  # the strategy it was trained with; None if it is untuned
    rare_words: Sequence[str]  # the words that stood for unknown names in its training
    language: str | None  # None accepts any

    def spells(self, text: str) -> bool:
        """Whether `text` passes through the model's vocabulary unchanged."""

    def generate(self, requests: Sequence[Request], device: str) -> list[list[Draft]]:
        """The drafts for each request."""


def is_deep(generator: Generator) -> bool:
    """A generator of deep questions says so in an attribute."""
    return getattr(generator, "kind", None) == "deep"


@runtime_checkable
class Instructable(Protocol):
    """A generator that can do other jobs too: guess distractors, judge them, and answer its own questions."""

    def follows_instructions(self) -> bool:
        """Not if it was fine-tuned to write questions only."""

    def complete(self, prompts: Sequence[str], count: int, device: str) -> list[list[Draft]]:
        """Up to `count` replies to each prompt, the likeliest first."""


def instructable(generator: Generator) -> Instructable | None:
    return generator if isinstance(generator, Instructable) and generator.follows_instructions() else None


@runtime_checkable
class Reader(Protocol):
    def read(self, pairs: Sequence[tuple[str, str]], device: str) -> list[Reading]:
        """An answer for each (question, passage)."""


@runtime_checkable
class Strategy(Protocol):
    @property
    def name(self) -> str: ...

    def tag(self, entity: "spacy_qgen.Entity") -> str | None:
        """The word in the entity's placeholder, or None to leave the entity as it is."""

    def unknown(self, own: str, known: Sequence[str], rare_words: Sequence[str], rng: random.Random) -> str:
        """What a training question says in place of an entity that its passage lacks.

        `own` is the entity's own placeholder, or its text where it has no tag, and `known` holds the
        passage's placeholders with the same tag.
        """


@runtime_checkable
class Saveable(Protocol):
    """A generator or reader whose files go into a saved pipeline."""

    name: str

    def to_disk(self, path: Path) -> None: ...

    def from_disk(self, path: Path) -> None: ...


TargetRanker = Callable[[Doc], Iterable[Target]]
DraftRanker = Callable[[Sequence[Draft], Request], Sequence[float]]  # both as the text has them, not masked
