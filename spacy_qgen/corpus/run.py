"""A run of a command: its engine, its progress bar, and the journal that lets it resume."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from ..errors import QGenError
from ..exporting.formats import Format
from ..exporting.output import Output
from ..models.conversation import Usage
from ..models.hub import logger
from ..pipeline.load import describe
from ..reading.clean import CleanText
from ..reading.document import Document, Result
from ..reading.sets import SetRow
from ..reading.spool import Spool
from .journal import Journal, open_journal, other_journals
from .on_ray import check_installed, run_on_ray
from .order import Order
from .worker import BATCH_SIZE, Done, Worker, batches, in_source, settings_of

_DEAR_BATCH_SIZE = 4  # a chat model's work is saved sooner, since it costs time or money
BAR_DELAY = 3  # seconds: short work needs no bar
_TICK = 1  # seconds
Watch = Callable[[Iterable[Result]], Iterator[Result]]


@dataclass(frozen=True)
class Engine:
    """How the work is done, which may change when a run resumes."""

    is_ray: bool = False
    address: str | None = None
    workers: int | None = None
    batch_size: int | None = None


def choose_engine(name: str, address: str | None, workers: int | None, batch_size: int | None) -> Engine:
    if name not in ("local", "ray"):
        raise QGenError(f"Unknown engine {name!r}: choose from local, ray.")
    if name == "ray":
        check_installed()
    elif address or workers:
        raise QGenError("--ray-address and --workers go with --engine ray.")
    return Engine(name == "ray", address, workers, batch_size)


def run(
    order: Order,
    documents: Spool[Document],
    engine: Engine,
    chosen: Format,
    output: Output,
    watch: Watch,
) -> None:
    """Write a result for each document, in order, through `watch`."""
    if failure := _failure_of_all(documents):
        raise failure
    worker = Worker(order)  # for Ray too: it checks the settings here, and loads no model until it is called
    if output.path is None or output.is_stream:
        with closing(_work(order, worker, documents, 0, engine)) as work:
            chosen.save(watch(result for _, results in work for result in results), output)
        return
    with open_journal(output.path, order.digest(documents)) as journal:
        _announce(journal, output.path, len(documents))
        try:
            with closing(_work(order, worker, documents, journal.done, engine)) as work:
                for batch, results in work:
                    journal.add(batch, results)
            if not (failure := _failure_of_all(journal.results(documents))):
                chosen.save(watch(journal.results(documents)), output)
        except KeyboardInterrupt:
            logger.warning(f"Stopped.{_way_on(journal, len(documents))}")
            raise
        except (OSError, QGenError) as error:
            cause = (
                f"{error.strerror}."
                if isinstance(error, OSError) and error.strerror and not error.filename
                else error
            )
            raise QGenError(f"{cause}{_way_on(journal, len(documents))}") from error
    if failure:  # once the journal is gone, since it holds nothing to go on from
        raise failure


def run_quiz(order: Order, documents: Spool[Document]) -> tuple[list[Result], list[Result]]:
    """The results for people, and the same for programs. They come at once, so there is no journal."""
    if failure := _failure_of_all(documents):
        raise failure
    worker = Worker(replace(order, is_for_people=True))
    shown = [result for _, results in _work(order, worker, documents, 0, Engine()) for result in results]
    pairs = zip(shown, documents, strict=True)
    return shown, [in_source(worker.nlp, result, document, CleanText(document)) for result, document in pairs]


def _failure_of_all(documents: Iterable[Document] | Iterable[Result]) -> QGenError | None:
    """Such a run has nothing to put in the place of an earlier output."""
    first = None
    for document in documents:
        if not document.error:
            return None
        first = first or document.error
    return QGenError(f"No document could be read. The first: {first}") if first else None


def _announce(journal: Journal, output: Path, total: int) -> None:
    if journal.done:
        logger.warning(f"Resuming: {journal.done:,} of {total:,} documents are done.")
    elif others := other_journals(output, journal.path):
        logger.warning(
            f"Starting anew, since the unfinished run to {output} had other settings or input, or was begun "
            f"by a version of spacy-qgen that read the input differently. Its results stay in {others[0]}"
        )


def _way_on(journal: Journal, total: int) -> str:
    kept = f" {journal.done:,} of {total:,} documents are done, and the same command goes on from there."
    return kept if journal.done else ""


@dataclass(frozen=True)
class _Pace:
    """How much is asked, apart from the settings: those hold the models, which the worker may drop."""

    batch_size: int = _DEAR_BATCH_SIZE
    n: int = 0
    per_answer: int = 0
    total: int | None = None  # of a quiz, whose documents are one batch

    def requested(self, documents: Iterable[Document]) -> int:
        count, has_chosen = 0, False
        for each in (each for each in documents if not each.error):
            if isinstance(each, SetRow):
                count += len(each.questions)
            elif each.answers:
                count += len(each.answers) * self.per_answer
            elif not (self.total and has_chosen):
                count, has_chosen = count + (self.total or self.n), True
        return count


def _pace_of(worker: Worker) -> _Pace:
    if (own := settings_of(worker.nlp)) is None:
        return _Pace()
    return _Pace(BATCH_SIZE if own.generator else _DEAR_BATCH_SIZE, own.n, own.per_answer, own.total)


def _work(
    order: Order, worker: Worker, documents: Spool[Document], done: int, engine: Engine
) -> Generator[tuple[list[Document], list[Result]], None, None]:
    """The batches after the first `done` documents, with their results."""
    if done == len(documents):
        return
    pace = _pace_of(worker)
    requested, tokens, usage = pace.requested, 0, Usage()

    def on_tokens(count: int) -> None:
        nonlocal tokens
        tokens += count
        bar.set_postfix_str(f"{tokens:,} tokens read", refresh=False)
        bar.update(0)

    def locally(batch: list[Document]) -> Done:
        with ticking(bar):
            return worker(batch, bar.update, on_tokens)

    total, initial = requested(documents), requested(islice(documents, done))
    rest = islice(documents, done, None)
    left = [list(rest)] if pace.total else batches(rest, engine.batch_size or pace.batch_size)
    bar = tqdm(
        total=total, initial=initial, unit="question", delay=BAR_DELAY, disable=None, leave=False, miniters=0
    )
    with ExitStack() as stack:
        stack.callback(lambda: say_usage(usage if engine.is_ray else worker.usage))  # of a stopped run too
        stack.enter_context(bar)
        work = (
            run_on_ray(order, left, engine.address, engine.workers)
            if engine.is_ray
            else ((batch, locally(batch)) for batch in left)
        )
        with closing(work):
            for place, (batch, (results, used)) in enumerate(work):
                usage = usage.plus(used)
                # Held back until the models have worked, so that a failure to get one is the only line.
                if not place and not order.pipeline:
                    logger.warning(describe(worker.nlp))
                bar.update(requested(batch) if engine.is_ray else 0)
                bar.clear()  # the results may be printed on the bar's terminal
                yield batch, results


@contextmanager
def ticking(bar: tqdm) -> Iterator[None]:
    """A bar is drawn only when it is updated, and a chat model's first question can take minutes."""
    is_over = threading.Event()

    def tick() -> None:
        while not is_over.wait(_TICK):
            bar.update(0)

    (thread := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def say_usage(usage: Usage) -> None:
    if usage.prompts:
        counted = f": {usage.prompt_tokens:,} tokens in, and {usage.reply_tokens:,} out" * any(usage[1:])
        logger.warning(f"The chat model answered {usage.prompts:,} prompts{counted}.")
