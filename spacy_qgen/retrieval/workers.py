"""Who does a run's jobs: this process, or Ray's workers, each with the models and the whole corpus."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from ..corpus.notices import Told, told
from ..corpus.on_ray import RETRIES, connected, for_workers, places_for
from ..corpus.run import Engine
from ..models.conversation import Usage
from .brief import Brief
from .chat_maker import ChatMaker
from .collection import Collection
from .pipeline_maker import PipelineMaker
from .queries import Assignment, Outcome

Maker = ChatMaker | PipelineMaker
Batch = Sequence[Any]  # of assignments to write, or else of queries to label


class Worked(NamedTuple):
    batch: Batch
    outcomes: Sequence[Outcome]
    usage: Usage


class Crew(NamedTuple):
    work: Callable[[Sequence[Batch]], Iterator[Worked]]  # each batch as soon as it is done
    size: int = 1


def maker_of(corpus: Collection, brief: Brief) -> Maker:
    """It checks the settings, and loads no model until it is called."""
    return ChatMaker(corpus, brief) if brief.is_by_chat else PipelineMaker(corpus, brief)


def _work(maker: Maker, batch: Batch) -> Worked:
    before = maker.usage
    outcomes = maker.write(batch) if isinstance(batch[0], Assignment) else maker.label(batch)
    return Worked(batch, outcomes, maker.usage.plus(before, -1))


@contextmanager
def crew_of(engine: Engine, maker: Maker, corpus: Collection, brief: Brief) -> Iterator[Crew]:
    if not engine.is_ray:
        yield Crew(lambda batches: (_work(maker, batch) for batch in batches))
        return
    with connected(engine.address, engine.workers) as ray:
        most, on_gpus = places_for(ray, brief.order, engine.workers)
        own = replace(brief, order=for_workers(brief.order, on_gpus))
        kind = ray.remote(num_cpus=1, num_gpus=int(on_gpus), max_restarts=RETRIES, max_task_retries=RETRIES)
        shared = ray.put(corpus)
        pool = _Pool(ray, [kind(_Actor).remote(shared, own) for _ in range(min(most, brief.total))])
        yield Crew(pool.work, most)


class _Actor:
    def __init__(self, corpus: Collection, brief: Brief) -> None:
        self._given = corpus, brief
        self._maker: Maker | None = None

    def work(self, batch: Batch) -> Told[Worked | None]:
        return told(lambda: self._work(batch))

    def _work(self, batch: Batch) -> Worked | None:
        self._maker = self._maker or maker_of(*self._given)
        return _work(self._maker, batch) if batch else None


class _Pool:
    """Workers stay from round to round. One gets work only once it runs, since a cluster may be full."""

    def __init__(self, ray: Any, actors: Sequence[Any]) -> None:
        self._ray = ray
        self._idle: list[Any] = []
        self._busy = {actor.work.remote(()): actor for actor in actors}
        self._said: set[str] = set()

    def work(self, batches: Sequence[Batch]) -> Iterator[Worked]:
        waiting, left = list(reversed(batches)), len(batches)
        while left:
            while waiting and self._idle:
                actor = self._idle.pop()
                self._busy[actor.work.remote(waiting.pop())] = actor
            (done,), _ = self._ray.wait(list(self._busy))
            self._idle.append(self._busy.pop(done))
            if outcome := self._ray.get(done).passed_on(self._said):
                left -= 1
                yield outcome
