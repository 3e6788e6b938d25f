"""The loop: generate, screen and verify in rounds, batched across documents."""

from collections import deque
from collections.abc import Callable, Sequence

from ..question import Rejection
from .attempts import Attempt, Candidate
from .job import Job
from .settings import Settings

_STEP = 32  # attempts between two reports of progress


def ask(jobs: Sequence[Job], settings: Settings, on_questions: Callable[[int], object] | None = None) -> None:
    """Run the jobs until each has its questions or nothing left to try.

    `on_questions` hears how many more of the requested questions are settled.
    """
    report = on_questions or (lambda count: None)
    settled = 0
    while work := [(job, attempt) for job in jobs for attempt in job.next_attempts()]:
        for first in range(0, len(work), _STEP):
            _step(work[first : first + _STEP], settings)
            returned = sum(job.returned for job in jobs)
            report(returned - settled)
            settled = returned
    report(sum(job.requested for job in jobs) - settled)


def _step(work: Sequence[tuple[Job, Attempt]], settings: Settings) -> None:
    drafts = settings.generator.generate([attempt.request for _, attempt in work], settings.device)
    waiting: list[tuple[Job, Attempt, deque[Candidate]]] = []
    for (job, attempt), own in zip(work, drafts, strict=True):
        verdicts = list(attempt.screen(own))
        job.rejected += (verdict for verdict in verdicts if isinstance(verdict, Rejection))
        waiting.append(
            (job, attempt, deque(verdict for verdict in verdicts if isinstance(verdict, Candidate)))
        )
    # The reader is dear, so it sees a target's next draft only when the one before has failed.
    while waiting := [entry for entry in waiting if entry[1].slot.missing and entry[2]]:
        heads = [(job, attempt, queue.popleft()) for job, attempt, queue in waiting]
        _verify(
            [(job, attempt, head) for job, attempt, head in heads if not job.repeats(attempt.slot, head)],
            settings,
        )


def _verify(wave: Sequence[tuple[Job, Attempt, Candidate]], settings: Settings) -> None:
    if wave and settings.uses_reader:
        pairs = [(candidate.text, attempt.passage.line.text) for _, attempt, candidate in wave]
        for (job, attempt, candidate), reading in zip(
            wave, settings.reader.read(pairs, settings.device), strict=True
        ):
            job.offer(attempt, candidate, reading)
    else:
        for job, attempt, candidate in wave:
            job.offer(attempt, candidate, None)
