"""Cutting a round's tasks into batches for the writer."""

from spacy.util import minibatch

from .records import Task
from .search import Searches

_DOCUMENT_BATCH = 32  # of a batch's tasks, one document's


def start_round(searches: Searches, size: int) -> list[list[Task]]:
    """A document's tasks are cut in the same places in any batch, so that its questions are the same."""
    batches: list[list[Task]] = []
    for source, search in searches.items():
        for tasks in minibatch(search.next_tasks(), min(size, _DOCUMENT_BATCH)):
            if not batches or batches[-1][-1].source is source or len(batches[-1]) + len(tasks) > size:
                batches.append([])
            batches[-1] += tasks
    return batches
