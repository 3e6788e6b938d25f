"""One try at one target: its request to the generator, and the screening of what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from ..delex.guard import Guard
from ..delex.masking import Masking
from ..delex.table import Mention
from ..protocols import Draft, Request, Target
from ..question import Entity, Rejection
from .checks import check_wording, finish
from .passages import Passage
from .settings import Settings

DRAFTS = 5


@dataclass(frozen=True)
class Candidate:
    """A draft that passed the guard and the wording checks."""

    text: str
    entities: tuple[Entity, ...]
    draft: Draft
    fault: str | None = None  # the guard's reason, where `keep_unfaithful` overrules it


@dataclass
class Slot:
    """A target, and how far the search for its questions has come."""

    target: Target
    answer: str | None  # None for a generator that takes no answer
    answer_index: int | None = None
    missing: int = 1
    tries: int = 0
    seen: set[str] = field(default_factory=set)
    is_free: bool = False  # the answer is not in the text, and the target is the sentence closest to it

    @property
    def span(self) -> tuple[int, int] | None:
        """Where the answer stands in the document."""
        return (self.target.start, self.target.end) if self.answer and not self.is_free else None


class Attempt:
    def __init__(
        self, slot: Slot, passage: Passage, mentions: Sequence[Mention], settings: Settings, opening: str
    ) -> None:
        self.slot = slot
        self.passage = passage
        self._settings = settings
        inside = (each for each in mentions if passage.start <= each.start and each.end <= passage.end)
        labels = {entity.start: entity.label for entity in passage.entities}
        masked = [
            (Mention(*passage.on_line(each.start, each.end), each.tag), labels.get(each.start, ""))
            for each in inside
        ]
        free = " ".join(slot.answer.split()) if slot.answer and slot.is_free else None
        self._masking = Masking(passage.line.text, masked, settings.generator, free)
        edited = self._masking.edited
        answer = slot.span and passage.on_line(*slot.span)
        drafts = max(DRAFTS, 2 * slot.missing + 2)
        self._unmasked = Request(passage.line.text, answer, drafts, opening, settings.seed, free, slot.tries)
        self.request = replace(
            self._unmasked,
            passage=edited.text,
            answer=answer and edited.forward(*answer),
            free_answer=self._masking.free_answer,
        )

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
        verdicts = [(draft, self.check(draft)) for draft in self._new(self.restore(drafts))]
        faults = [verdict.reason for _, verdict in verdicts if isinstance(verdict, Rejection)]
        if self._settings.keep_unfaithful and faults and len(faults) == len(verdicts):
            best, _ = verdicts.pop(0)
            yield Candidate(best.text, (), best, faults[0])
        for draft, verdict in verdicts:
            if isinstance(verdict, Rejection):
                yield verdict
            else:
                flaw = check_wording(
                    draft.text, self.slot.answer, self.passage.source, self._settings.is_deep
                )
                yield flaw or Candidate(draft.text, verdict, draft)

    def _new(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        ranks = self._settings.draft_ranker(drafts, self._unmasked)
        for _, draft in sorted(zip(ranks, drafts, strict=True), key=lambda pair: -pair[0]):
            if draft.text not in self.slot.seen:
                self.slot.seen.add(draft.text)
                yield draft

    @cached_property
    def _guard(self) -> Guard:
        passage, settings = self.passage, self._settings
        return Guard(
            passage.source, passage.start, passage.entities, settings.generator.rare_words, settings.witness
        )
