"""Handing out the jobs that are not done yet, with a progress bar and a count of the tokens."""

import math
from collections.abc import Sequence

from spacy.util import minibatch
from tqdm import tqdm

from ..corpus.run import BAR_DELAY, ticking
from ..models.conversation import Usage
from .progress import Job, Progress
from .queries import Outcome
from .workers import Crew

_BATCH_SIZE = 16  # jobs between two saves


class Jobs:
    def __init__(self, crew: Crew, progress: Progress, batch_size: int | None) -> None:
        self._crew = crew
        self._progress = progress
        self._batch_size = batch_size or _BATCH_SIZE
        self.usage = Usage()

    def do(self, jobs: Sequence[Job], label: str) -> list[Outcome]:
        left = [job for job in jobs if self._progress.outcome(job) is None]
        size = min(self._batch_size, math.ceil(len(left) / self._crew.size))
        bar = tqdm(
            desc=label, total=len(left), unit="query", delay=BAR_DELAY, disable=None, leave=False, miniters=0
        )
        with bar, ticking(bar):
            for batch, outcomes, usage in self._crew.work(list(minibatch(left, size or 1))):
                self._progress.add(batch, outcomes)
                self.usage = self.usage.plus(usage)
                bar.update(len(batch))
        return [outcome for job in jobs if (outcome := self._progress.outcome(job)) is not None]
