"""Timing one system, in a process of its own, so that its start-up and memory are its own too."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...corpus.order import Order
from ...corpus.worker import BATCH_SIZE, PLAIN_DOCUMENT, Worker, batches
from ...errors import QGenError
from ...pipeline.component import component_of
from ...question import Question
from ...reading.document import Document

if TYPE_CHECKING:
    from .baseline import Baseline

T = TypeVar("T")
OURS, BASELINE, OUR_CONTEXT = "spacy-qgen", "transformers", "transformers, our context"


@dataclass
class Trial:
    system: str
    batch_size: int | None = None
    start_up: float = 0.0  # seconds from a new process to its first document's questions
    seconds: float = 0.0
    generation_seconds: float = 0.0
    prompts: int = 0
    peak_bytes: int | None = None
    questions: Sequence[Sequence[Question]] = ()  # of each document, in its clean text


def run_trial(system: str, order: Order, documents: Sequence[Document]) -> Trial:
    # Whatever is downloaded or converted once happens here, off the clock.
    batch_size = apart(_prepare, system, order, documents)
    return apart(_measure, Trial(system, batch_size), order, documents, time.time())


def apart(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(function, *arguments).result()
        except BrokenProcessPool as error:
            raise QGenError("A system's process was killed, as when memory runs out.") from error


def _prepare(system: str, order: Order, documents: Sequence[Document]) -> int | None:
    if system == OURS:
        Worker(order)([PLAIN_DOCUMENT])
        return None
    return _baseline(system, order, 1).best_batch_size(documents)


def _baseline(system: str, order: Order, batch_size: int) -> "Baseline":
    from .baseline import Baseline

    return Baseline(order.load(), str(order.settings["model"]), system == OUR_CONTEXT, batch_size)


def _measure(trial: Trial, order: Order, documents: Sequence[Document], launched: float) -> Trial:
    generator: Any
    ask: Callable[[Sequence[Document]], Sequence[Sequence[Question]]]
    if trial.batch_size:
        generator = _baseline(trial.system, order, trial.batch_size)
        ask = generator.ask
    else:
        worker = Worker(order)
        generator = component_of(worker.nlp).settings.generator
        ask = partial(questions_of, worker)
    ask([PLAIN_DOCUMENT])
    trial.start_up = time.time() - launched
    for job in ("generate", "pairs"):
        if hasattr(generator, job):
            setattr(generator, job, timed(getattr(generator, job), trial))
    return finished(trial, lambda: ask(documents))


def timed(model: Callable[..., T], trial: Trial) -> Callable[..., T]:
    """Adds each call's prompts and seconds to the trial's."""

    def call(prompts: Sequence[object], *rest: object) -> T:
        started = time.perf_counter()
        replies = model(prompts, *rest)
        trial.generation_seconds += time.perf_counter() - started
        trial.prompts += len(prompts)
        return replies

    return call


def questions_of(worker: Worker, documents: Sequence[Document]) -> list[Sequence[Question]]:
    return [result.questions for batch in batches(documents, BATCH_SIZE) for result in worker(batch).results]


def finished(trial: Trial, job: Callable[[], Sequence[Sequence[Question]]]) -> Trial:
    started = time.perf_counter()
    trial.questions = job()
    trial.seconds = time.perf_counter() - started
    trial.peak_bytes = _peak_bytes()
    return trial


def _peak_bytes() -> int | None:
    if sys.platform == "linux":  # where `getrusage` would count the parent's peak too
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    elif sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None
