"""The parts and settings that one run of the loop works with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..protocols import Generator, Reader, Strategy, TargetRanker, is_deep
from .records import Check, Critic, Guesser, Judges, Kind, Verifier, Writer


@dataclass(frozen=True)
class Settings:
    writer: Writer
    generator: Generator | None  # the seq2seq writer's
    reader: Reader
    target_ranker: TargetRanker
    witness: Callable[[str], Iterable[str]]  # the names that the pipeline's NER finds in a text
    kinds: tuple[Kind, ...]
    n: int
    per_answer: int
    verify: bool
    device: str
    seed: int
    min_score: float = 0.0
    keep_unfaithful: bool = False
    strategy: Strategy | None = None  # of `qgen` itself, which goes before that of `qgen_delex`
    verifier: Verifier | None = None  # in place of the reader
    critic: Critic | None = None
    pupil: Verifier | None = None  # a model that a good distractor can tempt
    guesser: Guesser | None = None
    checks: tuple[Check, ...] = ()  # the user's own
    topics: tuple[str, ...] = ()
    total: int | None = None  # in place of `n`: the documents of one call to `pipe` make one quiz
    writes_pairs: bool = False  # the generator writes questions together with their answers
    language: str | None = None  # of every document, where the user or the pipeline names one
    verifies_passages: bool = True
    has_default_reader: bool = False
    multilingual: Judges | None = None  # for other languages than English

    def for_language(self, lang: LanguageRules) -> "Settings":
        """The small writer's critic and the default reader know only English."""
        if lang is ENGLISH:
            return self
        if self.multilingual:
            return replace(self, **self.multilingual._asdict())
        return replace(self, critic=None, verify=self.verify and not self.has_default_reader)

    @property
    def picks_answers(self) -> bool:
        """Whether the writer does. Else the plan chooses each answer, before its question is written."""
        return self.generator is None or self.writes_pairs

    @property
    def is_deep(self) -> bool:
        """Whether the generator was trained to ask questions whose answers are inferred."""
        return self.generator is not None and is_deep(self.generator)

    @property
    def trained_strategy(self) -> str | None:
        return self.generator.strategy if self.generator else None

    @property
    def rare_words(self) -> Sequence[str]:
        return self.generator.rare_words if self.generator else ()

    @property
    def only_language(self) -> str | None:
        """The generator's, where it has but one. A blank needs no model."""
        is_needed = any(kind.needs_a_model for kind in self.kinds)
        return self.generator.language if self.generator and is_needed else None

    @property
    def uses_reader(self) -> bool:
        return any(map(self.reads, self.kinds))

    def reads(self, kind: Kind) -> bool:
        """The reader answers questions with spans. A statement asks none, and some answers are inferred."""
        asks_for_spans = self.generator is not None and self.generator.takes_answer
        is_inferred = kind.is_inferred and not self.writes_pairs  # which copies the text's own reason
        return self.verify and asks_for_spans and not (kind.is_quoted or is_inferred)
