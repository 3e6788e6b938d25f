"""The search for one document's questions: what to try next, what to keep, and what to report."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..delex.table import Mention
from ..protocols import Reading, Target, kind_of
from ..question import Question, Rejection, Report
from .answers import Answer
from .attempts import Attempt, Candidate, Slot
from .checks import Claim, answer_match, wording
from .language import other_language
from .passages import PASSAGE_CHARS, Outline
from .settings import Settings
from .spread import TargetQueue

# A supplied answer cannot be exchanged for a better one, so it is tried in several ways: each is a
# passage size (0 is the answer's sentence alone) and an opening that the drafts are forced to have.
_WAYS = ((PASSAGE_CHARS, ""), (0, ""), (PASSAGE_CHARS, "What"), (0, "Which"), (0, "How"), (0, "Where"))
_DEEP_WAYS = ((PASSAGE_CHARS, ""),) * 3  # an inference needs the whole passage, and each try samples anew
_MATCH = 0.5  # "Denver" against "Denver and Carolina" is not above it
_CONFIDENCE = 0.3
_MIN_CONTEXT_WORDS = 2


class Job:
    def __init__(
        self, doc: Doc, answers: Sequence[Answer], mentions: Sequence[Mention], settings: Settings
    ) -> None:
        self._settings = settings
        self._mentions = mentions
        self._outline = Outline(doc)
        self._answers = answers
        self._ways = _DEEP_WAYS if settings.is_deep else _WAYS
        self._questions: list[Question] = []
        self._wordings: set[tuple[str, ...]] = set()
        self._claims: list[Claim] = []
        self._open: list[Slot] = []
        self._budget = 4 * settings.n + 8  # targets, so that cost follows n and not the document's length
        self._notes: dict[str, None] = {}  # an ordered set of sentences for the report
        self.rejected: list[Rejection] = []
        self.requested = len(answers) * settings.per_answer if answers else settings.n
        self._queue = TargetQueue(
            () if answers else self._targets(doc), self._outline, settings.n, settings.seed
        )
        self._supplied = list(self._supplied_slots())

    @property
    def returned(self) -> int:
        return len(self._questions)

    def next_attempts(self) -> list[Attempt]:
        """This round's attempts: none when the job is over."""
        if self._answers:
            self._open = [slot for slot in self._supplied if slot.missing and slot.tries < len(self._ways)]
        else:
            self._choose()
        return [self._attempt(slot) for slot in self._open]

    def repeats(self, slot: Slot, candidate: Candidate) -> bool:
        """Reject the candidate if the document already has its question."""
        # The user who supplies three answers from one sentence wants three questions on one fact.
        claim = Claim.of(candidate.text, slot.answer)
        same_fact = not self._answers and any(map(claim.repeats, self._claims))
        if same_fact or wording(candidate.text) in self._wordings:
            self.rejected.append(Rejection(candidate.text, "duplicate"))
            return True
        return False

    def offer(self, attempt: Attempt, candidate: Candidate, reading: Reading | None) -> None:
        """Keep the candidate, unless the reader disagrees or another one has just taken its place."""
        slot = attempt.slot
        score = math.exp(min(candidate.draft.score, 0))
        if reading is not None and slot.answer is not None:
            match = answer_match(reading.text, slot.answer)
            if match <= _MATCH:
                reason = "other_answer" if reading.text else "unanswerable"
                self.rejected.append(Rejection(candidate.text, reason, reading.text))
                return
            # Another target costs little, so a chosen one must also leave the reader in little doubt.
            if not self._answers and reading.score < _CONFIDENCE:
                self.rejected.append(Rejection(candidate.text, "ambiguous", reading.text))
                return
            score = (score + match * reading.score) / 2
        if self.repeats(slot, candidate):
            return
        slot.missing -= 1
        self._wordings.add(wording(candidate.text))
        self._claims.append(Claim.of(candidate.text, slot.answer))
        start, end = slot.span or (None, None)
        meta = {"unfaithful": candidate.fault, "triples": candidate.draft.triples}
        self._questions.append(
            Question(
                text=candidate.text,
                kind=kind_of(self._settings.generator),
                answer=slot.answer,
                answer_start=start,
                answer_end=end,
                answer_index=slot.answer_index,
                context_start=attempt.passage.start,
                context_end=attempt.passage.end,
                score=round(score, 3),
                entities=candidate.entities,
                meta={key: value for key, value in meta.items() if value},
            )
        )

    def result(self) -> tuple[list[Question], Report]:
        """The questions, in the order of the supplied answers or else of the text, and the report."""
        questions = sorted(
            self._questions, key=lambda q: (q.answer_index or 0, q.answer_start or q.context_start)
        )
        reason = self._reason() if self.returned < self.requested else None
        return questions, Report(self.requested, self.returned, reason, tuple(self.rejected))

    def _targets(self, doc: Doc) -> Iterable[Target]:
        outline = self._outline
        if not self._settings.generator.takes_answer:
            return [Target(*span, min((span[1] - span[0]) / 400, 1.0)) for span in outline.passages()]
        return [target for target in self._settings.target_ranker(doc) if self._is_in_a_statement(target)]

    def _is_in_a_statement(self, target: Target) -> bool:
        """Headings and the text's own questions state nothing that could be asked."""
        outline = self._outline
        sentence = outline.sentences[outline.sentence_at(target.start)]
        inside = sentence.start <= target.start and target.end <= sentence.end
        return inside and sentence.kind != "heading" and outline.text[sentence.end - 1] != "?"

    def _supplied_slots(self) -> Iterable[Slot]:
        if self._answers and not self._settings.generator.takes_answer:
            self._notes["This generator takes no answers: leave them out, or use another model."] = None
            return
        for index, answer in enumerate(self._answers):
            text, start, end = answer["text"], answer["start"], answer["end"]
            is_free = start is None
            if is_free and self._settings.is_deep and text.strip() and self._outline.sentences:
                start, end = self._outline.closest(text)
            if start is None or end is None:
                self.rejected.append(Rejection(text, "answer_not_in_text"))
                self._notes[f"The answer {text!r} is not in the text."] = None
            elif self._is_askable(target := Target(start, end, 1.0), text):
                yield Slot(target, text, index, self._settings.per_answer, is_free=is_free)

    def _choose(self) -> None:
        """Open a slot for each missing question."""
        self._queue.failed([slot.target for slot in self._open if slot.missing])
        self._open = []
        while self._budget and len(self._open) < self.requested - self.returned:
            if (target := self._queue.take()) is None:
                return
            self._budget -= 1
            takes_answer = self._settings.generator.takes_answer
            answer = self._outline.text[target.start : target.end] if takes_answer else None
            if self._is_askable(target, answer or ""):
                self._open.append(Slot(target, answer))

    def _is_askable(self, target: Target, answer: str) -> bool:
        passage = self._outline.around(target.start, target.end).line.text
        expected = self._settings.generator.language
        if found := other_language(passage, expected):
            only = "English" if expected == "en" else repr(expected)
            self._notes[f"The model is {only}-only, and a passage is in another language ({found})."] = None
            return False
        return bool(self._answers) or len(passage.split()) - len(answer.split()) >= _MIN_CONTEXT_WORDS

    def _attempt(self, slot: Slot) -> Attempt:
        limit, opening = self._ways[slot.tries]
        target, is_deep = slot.target, self._settings.is_deep
        passage = self._outline.around(target.start, target.end, limit if slot.answer else 0, is_deep)
        attempt = Attempt(slot, passage, self._mentions, self._settings, opening)
        slot.tries += 1
        return attempt

    def _reason(self) -> str:
        notes = list(self._notes)
        if not self._outline.sentences:
            return " ".join(["The text is empty.", *notes])
        if failed := [repr(slot.answer) for slot in self._supplied if slot.missing]:
            notes.append(f"Too few drafts passed the checks for {', '.join(failed)}.")
        elif not self._answers and not self._budget and self.rejected:
            notes.append("The budget of targets is spent.")
        elif not self._answers and (self._questions or not notes):
            more = "more " if self._questions else ""
            notes.append(f"The text has nothing {more}to ask about that passes the checks.")
        counts = Counter(
            rejection.reason for rejection in self.rejected if rejection.reason != "answer_not_in_text"
        )
        if counts:
            notes.append(
                "Drafts rejected: " + ", ".join(f"{n} {reason}" for reason, n in counts.most_common()) + "."
            )
        return " ".join(notes)
