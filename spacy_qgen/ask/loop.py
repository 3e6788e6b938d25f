"""The loop: plan, write, check and keep, in rounds that are batched across documents."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from spacy.util import minibatch

from .records import Check, Item, Task, Verdict, Writer
from .search import Searches

_DOCUMENT_BATCH = 32  # of a batch's tasks, one document's


def ask(
    searches: Searches, writer: Writer, steps: Sequence[Check], size: int, report: Callable[[], None]
) -> None:
    """Run the searches until each has its questions or nothing left to try, `size` tasks at a time."""
    while batches := _next_batches(searches, size):
        for tasks in batches:
            queues = {}
            for task, drafts in zip(tasks, writer.write(tasks), strict=True):
                queues[task] = deque(_passed(searches, [task] * len(drafts), drafts))
                searches[task.source].note(task, queues[task])
            # Checks are dear, so a task's next draft meets them only while the task is still open.
            while waiting := [task for task in tasks if queues[task] and searches[task.source].wants(task)]:
                wave = [queues[task].popleft() for task in waiting]
                for step in steps:
                    wave = _passed(searches, [item.task for item in wave], step(wave) if wave else ())
                for item in wave:
                    searches[item.task.source].keep(item)
                report()


def _passed(searches: Searches, tasks: Sequence[Task], verdicts: Iterable[Verdict]) -> list[Item]:
    """Hands each rejection to its search, and returns the rest."""
    items = []
    for task, verdict in zip(tasks, verdicts, strict=True):
        if isinstance(verdict, Item):
            items.append(verdict)
        else:
            searches[task.source].reject(task, verdict)
    return items


def _next_batches(searches: Searches, size: int) -> list[list[Task]]:
    """A document's tasks are cut in the same places in any batch, so that its questions are the same."""
    batches: list[list[Task]] = []
    for source, search in searches.items():
        for tasks in minibatch(search.next_tasks(), min(size, _DOCUMENT_BATCH)):
            if not batches or batches[-1][-1].source is source or len(batches[-1]) + len(tasks) > size:
                batches.append([])
            batches[-1] += tasks
    return batches
