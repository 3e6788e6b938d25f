"""The loop: generate, screen, verify and complete in rounds, batched across documents."""

from collections.abc import Callable, Iterator, Sequence

from spacy.util import minibatch

from ..kinds.catalog import KINDS
from ..kinds.offer import Offer
from ..protocols import Draft
from ..question import Rejection
from .attempts import Attempt, Candidate, Candidates
from .job import Job
from .settings import Settings

_STEP = 96  # attempts between two reports of progress
_JOB_STEP = 32  # of those, one document's


def ask(jobs: Sequence[Job], settings: Settings, on_questions: Callable[[int], object] | None = None) -> None:
    """Run the jobs until each has its questions or nothing left to try.

    `on_questions` hears how many more of the requested questions are settled.
    """
    report = on_questions or (lambda count: None)
    settled = 0
    while steps := _next_steps(jobs):
        for work in steps:
            _step(work, settings)
            returned = sum(job.returned for job in jobs)
            report(returned - settled)
            settled = returned
    report(sum(job.requested for job in jobs) - settled)


def _next_steps(jobs: Sequence[Job]) -> list[list[tuple[Job, Attempt]]]:
    """A job's attempts are cut in the same places in any batch, so that its questions are the same."""
    steps: list[list[tuple[Job, Attempt]]] = []
    for job in jobs:
        for attempts in minibatch(job.next_attempts(), _JOB_STEP):
            if not steps or steps[-1][-1][0] is job or len(steps[-1]) + len(attempts) > _STEP:
                steps.append([])
            steps[-1] += ((job, attempt) for attempt in attempts)
    return steps


def _step(work: Sequence[tuple[Job, Attempt]], settings: Settings) -> None:
    requests = [own.request for _, own in work if not (KINDS[own.slot.kind].write or own.slot.held)]
    drafts = iter(settings.generator.generate(requests, settings.device) if requests else ())
    waiting = [
        (job, attempt, attempt.slot.held or _candidates(job, attempt, drafts)) for job, attempt in work
    ]
    # The reader is dear, so it sees a target's next draft only when the one before has failed.
    while heads := [
        (job, own, queue, queue.best)
        for job, own, queue in waiting
        if own.is_open and queue.best and not job.plan.holds(own.slot, queue)
    ]:
        waiting = [(job, own, queue) for job, own, queue, _ in heads]
        for *_, queue in waiting:
            queue.drop_best()
        wave = [
            (job, own, head) for job, own, _, head in heads if not job.repeats(head.text, own.slot.answer)
        ]
        _complete(list(_verify(wave, settings)), settings)


def _candidates(job: Job, attempt: Attempt, drafts: Iterator[Sequence[Draft]]) -> Candidates:
    if write := KINDS[attempt.slot.kind].write:
        return Candidates([attempt.quote(write(job.plan.outline, attempt.slot.target))], job.rejected)
    return Candidates(attempt.screen(next(drafts)), job.rejected)


def _verify(
    wave: Sequence[tuple[Job, Attempt, Candidate]], settings: Settings
) -> Iterator[tuple[Job, Offer]]:
    pairs = [(head.text, own.passage.line.text) for _, own, head in wave if settings.reads(own.slot.kind)]
    readings = iter(settings.reader.read(pairs, settings.device) if pairs else ())
    for job, attempt, candidate in wave:
        verdict = job.judge(attempt, candidate, next(readings) if settings.reads(attempt.slot.kind) else None)
        if isinstance(verdict, Rejection):
            job.rejected.append(verdict)
        else:
            yield job, Offer(verdict, attempt, job.plan.stock, job.kept)


def _complete(wave: Sequence[tuple[Job, Offer]], settings: Settings) -> None:
    verdicts = {
        name: iter(KINDS[name].complete([own for _, own in wave if own.question.kind == name], settings))
        for name in {offer.question.kind for _, offer in wave}
    }
    for job, offer in wave:
        verdict = next(verdicts[offer.question.kind])
        if isinstance(verdict, Rejection):
            job.rejected.append(verdict)
            # Another wording would fare no better, and would cost as much again.
            offer.attempt.is_spent = verdict.reason in ("no_distractors", "unanswerable")
        else:
            job.keep(offer.attempt.slot, verdict)
