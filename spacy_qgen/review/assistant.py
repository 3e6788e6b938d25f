"""What the models do for a review: write the quiz, write one more question, and check edited ones."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from ..corpus.order import Order
from ..corpus.worker import Worker
from ..errors import QGenError
from ..kinds.catalog import KINDS
from ..pipeline.follow_up import FollowUp, Wish
from ..pipeline.reading import doc_of
from ..question import Question, Report
from ..reading.document import Document, Result
from ..sets.marks import marked, marks_of
from ..sets.question_set import Original, QuestionSet
from . import edits
from .jobs import Job, Jobs, cause_of
from .reasons import why
from .store import ConflictError, Store


class Assistant:
    def __init__(self, store: Store, order: Order, worker: Worker | None = None) -> None:
        """Without a `worker`, the pipeline is built when it is first needed."""
        self._store, self._order, self._given = store, order, worker
        self._read: dict[int, tuple[Original, FollowUp]] = {}  # by the document's place
        self.jobs = Jobs(self._next_check)

    def make(self, documents: Sequence[Document], total: int) -> None:
        self.jobs.add(Job("Writing the quiz", partial(self._make, documents, total)))

    def ask(self, home: int | None, wish: Wish) -> None:
        """Unless it is named, the document is the one with the fewest questions for its length."""
        if home is None:
            quiz = self._store.refresh().quiz
            counts = Counter(map(quiz.home_of, quiz.questions))
            needs = [len(each.text) / (1 + counts[at]) for at, each in enumerate(quiz.documents)]
            home = needs.index(max(needs))
        label = f"Asking about “{wish.idea}”" if wish.idea else "Writing one more question"
        label = "Asking about your passage" if wish.span else label
        self.jobs.add(Job(label, partial(self._ask, self._original(home), home, [wish], None), wish.idea))

    def ask_anew(self, name: str, version: str) -> None:
        """On the same idea or passage, or else on anything that has no question."""
        quiz = self._store.refresh().quiz
        old = edits.find(quiz, name, version)
        home = quiz.home_of(old)
        shown = (original := self._original(home)).shown(old)
        kind = old.kind if old.kind in KINDS else "short"
        wishes = [
            Wish(kind, each.idea) for each in quiz.documents[home].report.coverage if name in each.questions
        ]
        if shown.context_start < shown.context_end:
            wishes.append(Wish(kind, span=(shown.context_start, shown.context_end)))
        work = partial(self._ask, original, home, [*wishes[:1], Wish(kind)], old)
        self.jobs.add(Job(f"Replacing question {quiz.questions.index(old) + 1}", work, name))

    @cached_property
    def _worker(self) -> Worker:
        return self._given or Worker(self._order)

    def _original(self, home: int) -> Original:
        if not (original := self._store.refresh().quiz.documents[home].original).document.text:
            raise QGenError("This set does not hold its text, so no question can be written for it.")
        return original

    def _follow_up(self, home: int, original: Original, job: Job) -> FollowUp:
        if home not in self._read or self._read[home][0] != original:
            doc = doc_of(self._worker.nlp, original.clean)
            job.begin("Reading the text", len(doc))
            self._read[home] = original, FollowUp(self._worker.nlp, doc, job.advance)
        return self._read[home][1]

    def _make(self, documents: Sequence[Document], total: int, job: Job) -> None:
        def on_questions(count: int) -> None:
            job.advance(count)
            job.note = f"{min(job.done, total)} of {total} questions have passed the checks"

        def with_results(quiz: QuestionSet, results: Sequence[Result]) -> QuestionSet:
            for home, result in enumerate(results):
                _check_same(quiz, home, documents[home])
                quiz = edits.with_report(quiz, home, result.report)
                for question in result.questions:
                    quiz = edits.add(quiz, home, question)
            return quiz

        job.begin("Reading the text, and writing the first drafts", total)
        results = self._worker(documents, on_questions, lambda _: job.advance(0)).results
        job.advance(0)
        self._store.change(partial(with_results, results=results), "writing the quiz")
        reason = next(filter(None, (each.error or each.report.reason for each in results)), "")
        if not (made := sum(len(each.questions) for each in results)):
            raise QGenError(f"No question passed the checks. {reason}")
        job.note = (
            f"{made} of {total} questions were written. {reason}" if made < total else "The quiz is ready."
        )

    def _ask(
        self, original: Original, home: int, wishes: Sequence[Wish], old: Question | None, job: Job
    ) -> None:
        follow_up = self._follow_up(home, original, job)
        job.begin("Writing and checking drafts")
        for wish in wishes:
            quiz = self._store.refresh().quiz
            _check_same(quiz, home, original.document)
            # A question that was dropped is not wanted again.
            others = _shown(quiz, home, (*quiz.questions, *quiz.dropped))
            questions, report = follow_up.ask(wish, others, job.advance)
            job.advance(0)
            if questions:
                ideas = follow_up.covered(questions[0], _ideas(quiz, home))
                new = original.clean.in_source(questions[0], has_plain_keys=True)
                change = partial(_with_new, job, original, home, new, ideas, report, old)
                self._store.change(change, "the replacement" if old else "the new question")
                return
            self._store.change(partial(_with_drafts, original, home, report))
        drafts = " The rejected drafts are under Set aside." * bool(report.rejected)
        raise QGenError(f"No new question passed the checks. Try another kind or passage.{drafts}")

    def _next_check(self) -> Job | None:
        with suppress(OSError):  # the page says why the file cannot be read
            quiz = self._store.refresh().quiz
            for number, question in enumerate(quiz.questions, 1):
                if marks_of(question).unchecked:
                    return Job(
                        f"Checking question {number}", partial(self._check, quiz, question), is_chore=True
                    )
        return None

    def _check(self, quiz: QuestionSet, question: Question, job: Job) -> None:
        home, name = quiz.home_of(question), str(question.id)
        original, ideas = quiz.documents[home].original, None
        others = _shown(quiz, home, [each for each in quiz.questions if each is not question])
        try:
            follow_up = self._follow_up(home, original, job)
            job.begin("Holding it against the text")
            checked = follow_up.check(original.shown(question), others)
            ideas = follow_up.covered(checked.question, _ideas(quiz, home))
            new = original.clean.in_source(checked.question, has_plain_keys=True)
            new, warning = replace(new, answer=question.answer), why(checked.fault) if checked.fault else ""
        except Exception as error:  # an edit is never held up
            new = question
            warning = f"It could not be checked. {cause_of(error)} To try again, edit and save it."

        def with_verdict(quiz: QuestionSet) -> QuestionSet:
            now = next((each for each in quiz.questions if each.id == name), None)
            is_same = now and edits.version_of(now) == edits.version_of(question)
            if not (now and is_same and quiz.document_of(now).original == original):
                return quiz  # what it has become gets its own turn
            marks = marks_of(now)._replace(unchecked=False, warning=warning)
            quiz = edits.put(quiz, marked(new, **marks._asdict()))
            return quiz if ideas is None else edits.with_coverage(quiz, home, name, ideas)

        self._store.change(with_verdict)


def _with_new(
    job: Job,
    original: Original,
    home: int,
    new: Question,
    ideas: Sequence[str],
    report: Report,
    old: Question | None,
    quiz: QuestionSet,
) -> QuestionSet:
    """The `old` question stays if it was edited or accepted while its replacement was written."""
    before = quiz.homes
    quiz = edits.add(_with_drafts(original, home, report, quiz), home, new, old.id if old else None)
    (job.question,) = quiz.homes.keys() - before.keys()
    job.note = ""
    if old and any(_is_untouched(each, old) for each in quiz.questions):
        quiz = edits.drop(quiz, str(old.id), edits.version_of(old))
        job.note = "The old one is under Set aside."
    return edits.with_coverage(quiz, home, str(job.question), ideas)


def _is_untouched(now: Question, old: Question) -> bool:
    is_same = now.id == old.id and edits.version_of(now) == edits.version_of(old)
    return is_same and marks_of(now).accepted <= marks_of(old).accepted


def _with_drafts(original: Original, home: int, report: Report, quiz: QuestionSet) -> QuestionSet:
    _check_same(quiz, home, original.document)
    return edits.with_rejected(quiz, home, report.rejected)


def _check_same(quiz: QuestionSet, home: int, document: Document) -> None:
    if home >= len(quiz.documents) or quiz.documents[home].text != document.text:
        raise ConflictError("The text was changed on disk meanwhile.")


def _shown(quiz: QuestionSet, home: int, questions: Sequence[Question]) -> list[Question]:
    return [quiz.documents[home].original.shown(each) for each in questions if quiz.home_of(each) == home]


def _ideas(quiz: QuestionSet, home: int) -> list[str]:
    return [each.idea for each in quiz.documents[home].report.coverage]
