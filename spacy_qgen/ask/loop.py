"""The loop: plan, write, check and keep, in rounds that are batched across documents."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from .records import Check, Item, Steps, Task, Verdict, Writer
from .rounds import start_round
from .search import Searches


def ask(searches: Searches, writer: Writer, steps: Steps, size: int, report: Callable[[], None]) -> None:
    """Run the searches until each has its questions or nothing left to try, `size` tasks at a time."""
    while batches := start_round(searches, size):
        for tasks in batches:
            queues = {}
            for task, drafts in zip(tasks, writer.write(tasks), strict=True):
                queues[task] = deque(item for _, item in _passed(searches, [task] * len(drafts), drafts))
                searches[task.source].note(task, queues[task])
            while wave := _draw_wave(searches, queues, steps.cheap):
                for task, item in _checked(searches, wave, steps.dear):
                    searches[task.source].keep(task, item)
                report()


def _draw_wave(searches: Searches, queues: Mapping[Task, deque[Item]], cheap: Sequence[Check]) -> list[Item]:
    """Each open task's next draft that passes the cheap steps. Those behind it may never be needed."""
    wave = []
    for task, queue in queues.items():
        passed: list[Item] = []
        while queue and not passed and searches[task.source].wants(task):
            passed = [item for _, item in _checked(searches, [queue.popleft()], cheap)]
        wave += passed
    return wave


def _checked(searches: Searches, items: list[Item], steps: Sequence[Check]) -> list[tuple[Task, Item]]:
    """Each that passes, with the task that it was written for: a step may give it another."""
    pairs = [(item.task, item) for item in items]
    for step in steps:
        if left := [item for _, item in pairs]:
            verdicts = (item.after(verdict) for item, verdict in zip(left, step(left), strict=True))
            pairs = _passed(searches, [task for task, _ in pairs], verdicts)
    return pairs


def _passed(
    searches: Searches, tasks: Sequence[Task], verdicts: Iterable[Verdict]
) -> list[tuple[Task, Item]]:
    """Hands each rejection to its search, and returns the rest."""
    pairs = []
    for task, verdict in zip(tasks, verdicts, strict=True):
        if isinstance(verdict, Item):
            pairs.append((task, verdict))
        else:
            searches[task.source].reject(task, verdict)
    return pairs
