"""One try at one target: its request to the generator, and the screening of what comes back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from ..checks.guard import Guard
from ..checks.score import promise
from ..delex.masking import Masking
from ..delex.placeholders import Mention
from ..lang.en.standalone import outside_reference
from ..protocols import Draft, Request, Target
from ..question import Entity, Rejection
from ..text.compare import check_wording, finish
from ..text.passages import Passage
from ..writers.ranking import answer_sentence
from .settings import Settings

DRAFTS = 5


@dataclass(frozen=True)
class Candidate:
    """A draft that passed the guard and the wording checks."""

    text: str
    entities: tuple[Entity, ...]
    draft: Draft
    promise: float
    fault: str | None = None  # the guard's reason, where `keep_unfaithful` overrules it


class Candidates:
    """A target's drafts, the best first. The guard's NER is dear, so each is screened only in its turn."""

    def __init__(self, verdicts: Iterable[Candidate | Rejection], rejected: list[Rejection]) -> None:
        self._verdicts = iter(verdicts)
        self._rejected = rejected

    @cached_property
    def best(self) -> Candidate | None:
        for verdict in self._verdicts:
            if isinstance(verdict, Candidate):
                return verdict
            self._rejected.append(verdict)
        return None

    def drop_best(self) -> None:
        del self.best


@dataclass
class Slot:
    """A target, and how far the search for its questions has come."""

    target: Target
    answer: str | None  # None where the generator takes none, or is to find it
    answer_index: int | None = None
    missing: int = 1
    tries: int = 0
    seen: set[str] = field(default_factory=set)
    is_free: bool = False  # the answer is not in the text, and the target is the sentence closest to it
    kind: str = "short"
    held: Candidates | None = None  # weak drafts, kept while other targets are tried

    @property
    def span(self) -> tuple[int, int] | None:
        """Where the answer stands in the document."""
        return (self.target.start, self.target.end) if self.answer and not self.is_free else None


class Attempt:
    def __init__(
        self,
        slot: Slot,
        passage: Passage,
        shown: Passage,
        mentions: Sequence[Mention],
        settings: Settings,
        opening: str,
    ) -> None:
        """`shown` is the part of the passage that the generator gets."""
        self.slot = slot
        self.passage = passage
        self._shown = shown
        self.is_spent = False
        self._mentions = mentions
        self._settings = settings
        # A deep question that has no answer yet is drafted for its target's sentence.
        is_cued = slot.kind == "deep" and slot.answer is None
        span = (slot.target.start, slot.target.end) if is_cued else slot.span
        free = " ".join(slot.answer.split()) if slot.answer and slot.is_free else None
        drafts = max(DRAFTS, 2 * slot.missing + 2)
        answer = span and shown.on_line(*span)
        self._unmasked = Request(shown.line.text, answer, drafts, opening, settings.seed, free, slot.tries)

    @property
    def is_open(self) -> bool:
        return bool(self.slot.missing) and not self.is_spent

    @cached_property
    def request(self) -> Request:
        edited, answer = self._masking.edited, self._unmasked.answer
        return replace(
            self._unmasked,
            passage=edited.text,
            answer=answer and edited.forward(*answer),
            free_answer=self._masking.free_answer,
        )

    def quote(self, stem: str | Rejection) -> Candidate | Rejection:
        """The guard's verdict on a stem from the text. Its target's score stands in for a likelihood."""
        if isinstance(stem, Rejection):
            return stem
        draft = Draft(stem, math.log(max(self.slot.target.score, 1e-6)))
        verdict = self.check(draft)
        return verdict if isinstance(verdict, Rejection) else self._candidate(draft, verdict)

    def restore(self, drafts: Sequence[Draft]) -> list[Draft]:
        restore = cache(self._masking.restore)  # a request's drafts share their triples
        return [
            Draft(
                finish(restore(draft.text)),
                draft.score,
                tuple((restore(head), relation, restore(tail)) for head, relation, tail in draft.triples),
            )
            for draft in drafts
        ]

    def check(self, draft: Draft) -> tuple[Entity, ...] | Rejection:
        """The guard's verdict on a restored draft."""
        return self._guard.check(draft.text, self.slot.target.start)

    def screen(self, drafts: Sequence[Draft]) -> Iterator[Candidate | Rejection]:
        """Restore and check each new draft, the best first."""
        if not drafts:
            yield Rejection("", "no_draft", "the generator wrote nothing, as for a passage too long for it")
            return
        new, check = list(self._new(self.restore(drafts))), cache(self.check)
        if self._settings.keep_unfaithful:
            faults = [verdict.reason for verdict in map(check, new) if isinstance(verdict, Rejection)]
            if faults and len(faults) == len(new):
                yield self._candidate(new.pop(0), (), faults[0])
        for draft in new:
            if isinstance(verdict := check(draft), Rejection):
                yield verdict
            else:
                yield self._flaw(draft.text) or self._candidate(draft, verdict)

    def _candidate(self, draft: Draft, entities: tuple[Entity, ...], fault: str | None = None) -> Candidate:
        request = self._unmasked
        value = promise(draft.text, draft.score, answer_sentence(request), request.passage)
        return Candidate(draft.text, entities, draft, value, fault)

    def _flaw(self, text: str) -> Rejection | None:
        slot = self.slot
        if flaw := check_wording(text, slot.answer, self.passage.source, slot.kind == "deep"):
            return flaw
        # A supplied answer cannot be exchanged, so such a draft stays as its last resort.
        word = outside_reference(text) if slot.answer_index is None else None
        return Rejection(text, "not_standalone", word) if word else None

    def _new(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        ranks = self._settings.draft_ranker(drafts, self._unmasked)
        pairs = zip(ranks, drafts, strict=True)
        for _, draft in sorted(pairs, key=lambda pair: (bool(outside_reference(pair[1].text)), -pair[0])):
            if draft.text not in self.slot.seen:
                self.slot.seen.add(draft.text)
                yield draft

    @cached_property
    def _masking(self) -> Masking:
        passage = self._shown
        inside = (each for each in self._mentions if passage.start <= each.start and each.end <= passage.end)
        labels = {entity.start: entity.label for entity in passage.entities}
        masked = [
            (Mention(*passage.on_line(each.start, each.end), each.tag), labels.get(each.start, ""))
            for each in inside
        ]
        return Masking(passage.line.text, masked, self._settings.generator, self._unmasked.free_answer)

    @cached_property
    def _guard(self) -> Guard:
        passage, settings = self.passage, self._settings
        return Guard(
            passage.source, passage.start, passage.entities, settings.generator.rare_words, settings.witness
        )
