"""The search for one document's questions: what to keep, and what to report."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from spacy.tokens import Doc

from ..checks.score import read_score
from ..delex.placeholders import Mention
from ..protocols import Reading, instructable
from ..question import Question, Rejection, Report
from ..text.compare import Claim, answer_match, wording
from ..text.locate import Answer
from ..text.passages import PROMPT_CHARS
from .attempts import Attempt, Candidate, Slot
from .plan import Plan
from .settings import Settings

MATCH = 0.5  # "Denver" against "Denver and Carolina" is not above it
_CONFIDENCE = 0.3


class Job:
    def __init__(
        self, doc: Doc, answers: Sequence[Answer], mentions: Sequence[Mention], settings: Settings
    ) -> None:
        self._settings = settings
        self._mentions = mentions
        self.plan = Plan(doc, answers, settings)
        self.kept: list[Question] = []
        self._places: list[tuple[int, int]] = []
        self._wordings: set[tuple[str, ...]] = set()
        self._claims: list[Claim] = []
        self.rejected = self.plan.rejected
        self.requested = self.plan.requested

    @property
    def returned(self) -> int:
        return len(self.kept)

    def next_attempts(self) -> list[Attempt]:
        """This round's attempts: none when the job is over."""
        return [self._attempt(slot) for slot in self.plan.next_slots()]

    def repeats(self, text: str, answer: str | None) -> bool:
        """Reject a question that the document already has."""
        # The user who supplies three answers from one sentence wants three questions on one fact.
        same_fact = not self.plan.is_supplied and any(map(Claim.of(text, answer).repeats, self._claims))
        if same_fact or wording(text) in self._wordings:
            self.rejected.append(Rejection(text, "duplicate"))
            return True
        return False

    def judge(self, attempt: Attempt, candidate: Candidate, reading: Reading | None) -> Question | Rejection:
        """The candidate as a question, unless the reader disagrees or its score is too low."""
        slot, score = attempt.slot, candidate.promise
        if reading is not None and slot.answer is not None:
            if answer_match(reading.text, slot.answer) <= MATCH:
                reason = "other_answer" if reading.text else "unanswerable"
                return Rejection(candidate.text, reason, reading.text)
            # Another target costs little, so a chosen one must also leave the reader in little doubt.
            if not self.plan.is_supplied and reading.score < _CONFIDENCE:
                return Rejection(candidate.text, "ambiguous", reading.text)
            score = read_score(score, slot.answer, reading)
        if (score := round(score, 3)) < self._settings.min_score:
            return Rejection(candidate.text, "low_score", str(score))
        start, end = slot.span or (None, None)
        meta = {"unfaithful": candidate.fault, "triples": candidate.draft.triples}
        return Question(
            text=candidate.text,
            kind=slot.kind,
            answer=slot.answer,
            answer_start=start,
            answer_end=end,
            answer_index=slot.answer_index,
            context_start=attempt.passage.start,
            context_end=attempt.passage.end,
            score=score,
            entities=candidate.entities,
            meta={key: value for key, value in meta.items() if value},
        )

    def keep(self, slot: Slot, question: Question) -> None:
        """Unless another question has just taken its place."""
        answer = slot.answer or question.answer
        if not self.repeats(question.text, answer):
            slot.missing -= 1
            self._wordings.add(wording(question.text))
            self._claims.append(Claim.of(question.text, answer))
            self.kept.append(question)
            self._places.append((slot.answer_index or 0, slot.target.start))

    def result(self) -> tuple[list[Question], Report]:
        """The questions, in the order of the supplied answers or else of the text, and the report."""
        kept = sorted(zip(self._places, self.kept, strict=True), key=lambda both: both[0])
        reason = self._reason() if self.returned < self.requested else None
        report = Report(self.requested, self.returned, reason, tuple(self.rejected))
        return [question for _, question in kept], report

    def _attempt(self, slot: Slot) -> Attempt:
        limit, opening = self.plan.ways(slot)[0 if slot.held else slot.tries]
        around = partial(self.plan.outline.around, slot.target.start, slot.target.end)
        passage = shown = around(limit, slot.kind == "deep")
        # The reader still gets the whole passage, in which another answer may be as good.
        if limit and slot.span and slot.kind != "deep" and instructable(self._settings.generator):
            shown = around(PROMPT_CHARS)
        attempt = Attempt(slot, passage, shown, self._mentions, self._settings, opening)
        slot.tries += 1
        return attempt

    def _reason(self) -> str:
        plan, notes = self.plan, list(self.plan.notes)
        if not plan.outline.sentences:
            return " ".join(["The text is empty.", *notes])
        if plan.is_supplied:
            if failed := dict.fromkeys(repr(slot.answer) for slot in plan.slots if slot.missing):
                notes.append(f"Too few drafts passed the checks for {', '.join(failed)}.")
        elif not plan.budget and (self.rejected or self.kept):
            notes.append("The budget of targets is spent.")
        elif self.kept or not notes:
            more = "more " if self.kept else ""
            notes.append(f"The text has nothing {more}to ask about that passes the checks.")
        counts = Counter(
            rejection.reason for rejection in self.rejected if rejection.reason != "answer_not_in_text"
        )
        if counts:
            notes.append(
                "Drafts rejected: " + ", ".join(f"{n} {reason}" for reason, n in counts.most_common()) + "."
            )
        return " ".join(notes)
