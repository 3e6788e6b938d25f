"""Which slots a document's search works on in each round, and how each is tried."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from spacy.tokens import Doc

from ..kinds import deep
from ..kinds.catalog import KINDS
from ..kinds.peers import Stock
from ..lang.detect import other_language
from ..plan.asides import find_asides
from ..plan.spread import TargetQueue
from ..protocols import Target
from ..question import Rejection
from ..text.locate import Answer
from ..text.passages import PASSAGE_CHARS, Outline
from .attempts import Candidates, Slot
from .settings import Settings

# A supplied answer cannot be exchanged for a better one, so it is tried in several ways: each is a
# passage size (0 is the answer's sentence alone) and an opening that the drafts are forced to have.
_WAYS = ((PASSAGE_CHARS, ""), (0, ""), (PASSAGE_CHARS, "What"), (0, "Which"), (0, "How"), (0, "Where"))
_DEEP_WAYS = ((PASSAGE_CHARS, ""),) * 3  # an inference needs the whole passage, and each try samples anew
_MIN_CONTEXT_WORDS = 2
_GOOD_PROMISE = 0.73
_MAX_SETBACK = 0.25  # of a target's score, when its drafts are weak


class Plan:
    def __init__(self, doc: Doc, answers: Sequence[Answer], settings: Settings) -> None:
        self._settings = settings
        self.outline = Outline(doc)
        self.is_supplied = bool(answers)
        self.requested = len(answers) * settings.per_answer if answers else settings.n
        self.budget = 4 * settings.n + 8  # targets, so that cost follows n and not the document's length
        self.notes: dict[str, None] = {}  # an ordered set of sentences for the report
        self.rejected: list[Rejection] = []
        self._spans = cache(partial(self._ranked, doc))
        self.stock = Stock(self.outline, self._spans)
        self._open: list[Slot] = []
        self._held: dict[Target, Slot] = {}
        self._patience = 0 if answers else 2 * settings.n  # targets whose weak drafts may be held back
        self.slots: list[Slot] = []  # those that have their question, or may yet get it
        for index, answer in enumerate(answers):
            self.slots += self._supplied(index, answer)
        targets = {} if answers else {kind: self._targets(kind) for kind in settings.kinds}
        self._queue = TargetQueue(targets, self.outline, settings.n, settings.seed)

    def next_slots(self) -> list[Slot]:
        """This round's slots: none when the search is over."""
        if self.is_supplied:
            return [slot for slot in self.slots if slot.missing and slot.tries < len(self.ways(slot))]
        self._queue.failed([slot.target for slot in self._open if slot.missing])
        for slot in self._open:
            if self._held.get(slot.target) is slot:
                self._queue.put_back(slot.kind, slot.target)
        self.slots = [slot for slot in self.slots if not slot.missing]
        kept, kinds = len(self.slots), list(self._settings.kinds)
        while (self.budget or self._held) and kinds and len(self.slots) < self.requested:
            counts = Counter(slot.kind for slot in self.slots)
            kind = min(kinds, key=counts.__getitem__)
            suits = partial(self._suits, kind)
            if (target := self._queue.take(kind, suits, KINDS[kind].write is not None)) is None:
                kinds.remove(kind)
            elif target in self._held:
                self.slots.append(self._held.pop(target))
            else:
                self.budget -= 1
                self.slots += self._chosen(target, kind)
        self._open = self.slots[kept:]
        return self._open

    def holds(self, slot: Slot, candidates: Candidates) -> bool:
        """Whether to hold weak drafts back. Their target waits for its turn again, with a lower score."""
        setback = min(1.5 * (_GOOD_PROMISE - candidates.best.promise), _MAX_SETBACK) if candidates.best else 0
        if setback <= 0 or slot.held or not self._patience or not self._settings.reads(slot.kind):
            return False
        self._patience -= 1
        slot.held, slot.target = candidates, replace(slot.target, score=slot.target.score - setback)
        self._held[slot.target] = slot
        return True

    def ways(self, slot: Slot) -> Sequence[tuple[int, str]]:
        if KINDS[slot.kind].write or (slot.kind == "short" and not slot.answer):
            return ((0, ""),)
        if not self._is_prompted(slot.kind):
            return _DEEP_WAYS if slot.kind == "deep" else _WAYS
        sentence = self.outline.around(slot.target.start, slot.target.end, 0).line.text
        return [(PASSAGE_CHARS, opening) for opening in deep.openings_for(sentence)]

    def _suits(self, kind: str, target: Target) -> bool:
        return target in self._held or (self.budget > 0 and KINDS[kind].suits(self.stock, target))

    def _is_prompted(self, kind: str) -> bool:
        return kind == "deep" and not self._settings.is_deep

    def _takes_passages(self, kind: str) -> bool:
        return kind == "short" and not self._settings.generator.takes_answer

    def _targets(self, kind: str) -> list[Target]:
        if self._takes_passages(kind):
            return [Target(*span, min((span[1] - span[0]) / 400, 1.0)) for span in self.outline.passages()]
        if self._is_prompted(kind):
            asides = self._asides()
            return [each for each in deep.targets_of(self.outline) if 0 in asides[each.start : each.end]]
        return self._spans()

    def _ranked(self, doc: Doc) -> list[Target]:
        outline, asides = self.outline, self._asides()

        def is_in_a_statement(target: Target) -> bool:
            sentence = outline.sentences[outline.sentence_at(target.start)]
            inside = sentence.start <= target.start and target.end <= sentence.end
            return inside and 1 not in asides[target.start : target.end]

        return list(filter(is_in_a_statement, self._settings.target_ranker(doc))) if outline.sentences else []

    def _asides(self) -> bytearray:
        """1 for each character in one."""
        marks = bytearray(len(self.outline.text))
        for start, end in find_asides(self.outline):
            marks[start:end] = b"\1" * (end - start)
        return marks

    def _chosen(self, target: Target, kind: str) -> Iterator[Slot]:
        has_answer = not (self._takes_passages(kind) or self._is_prompted(kind))
        answer = self.outline.text[target.start : target.end] if has_answer else None
        if self._is_askable(target, answer or ""):
            yield Slot(target, answer, kind=kind)

    def _supplied(self, index: int, answer: Answer) -> Iterator[Slot]:
        """The kinds take turns, from one answer to the next."""
        kinds, per_answer, text = self._settings.kinds, self._settings.per_answer, answer["text"]
        turns = range(index * per_answer, (index + 1) * per_answer)
        for kind, count in Counter(kinds[turn % len(kinds)] for turn in turns).items():
            start, end = answer["start"], answer["end"]
            is_free = start is None
            if is_free and kind == "deep" and text.strip() and self.outline.sentences:
                start, end = self.outline.closest(text)
            if self._takes_passages(kind):
                self.notes["This generator takes no answers: leave them out, or use another model."] = None
            elif start is None or end is None:
                self.rejected.append(Rejection(text, "answer_not_in_text"))
                self.notes[f"The answer {text!r} is not in the text."] = None
            elif self._is_askable(target := Target(start, end, 1.0), text):
                yield Slot(target, text, index, count, is_free=is_free, kind=kind)

    def _is_askable(self, target: Target, answer: str) -> bool:
        passage = self.outline.around(target.start, target.end).line.text
        expected = self._settings.generator.language
        if found := other_language(passage, expected):
            only = "English" if expected == "en" else repr(expected)
            self.notes[f"The model is {only}-only, and a passage is in another language ({found})."] = None
            return False
        return self.is_supplied or len(passage.split()) - len(answer.split()) >= _MIN_CONTEXT_WORDS
