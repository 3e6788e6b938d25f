"""One run of `qgen review`: the set that it has open, if any yet."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.order import Order
from ..corpus.worker import Worker
from ..errors import QGenError
from ..exporting.formats import FORMATS
from ..exporting.locking import BusyError
from ..exporting.output import claim, claim_new_set
from ..models.hub import logger
from ..reading.document import Document
from ..sets.opening import read_set
from ..sets.question_set import QuestionSet
from .assistant import Assistant
from .store import ConflictError, Store
from .uploads import empty_set


class Work(NamedTuple):
    store: Store
    assistant: Assistant


def is_unused(work: Work) -> bool:
    """Whether it has no question, and none is on its way."""
    is_busy = any(job.state in ("waiting", "running") for job in work.assistant.jobs.all())
    return not is_busy and not work.store.refresh().quiz.questions


class Session:
    """It holds the set's file until it is closed, so that no other run writes there."""

    def __init__(self, order: Order, markdown: bool = False) -> None:
        self._order, self.markdown = order, markdown
        self._claims = ExitStack()
        self._lock = threading.Lock()
        self.work: Work | None = None

    def open(self, name: str) -> None:
        """Any file but JSONL stays as it is, since it has no place for a review."""
        if Path(name).suffix.lower() in FORMATS["jsonl"].endings and Path(name).is_file():
            try:
                store = Store(self._claims.enter_context(claim(name)), self.markdown)
            except BusyError:
                raise QGenError(f"{name} is open in another review, or is being written.") from None
        else:
            store = self._new_store(Path(name).parent, name, read_set(name, self.markdown))
        self.work = Work(store, Assistant(store, self._order))

    def start(self, documents: Sequence[Document], settings: Mapping[str, Any]) -> None:
        """Saves the texts in the current folder, and begins to write their quiz."""
        with self._lock:
            if self.work and not is_unused(self.work):
                raise ConflictError("A quiz was started in another tab.")
            order = replace(self._order, settings={**self._order.settings, **settings})
            worker = Worker(order)  # so that a wrong setting leaves no file
            self.close()
            store = self._new_store(Path(), str(documents[0].id), empty_set(documents))
            assistant = Assistant(store, order, worker)
            assistant.make(documents, settings["total"])
            self.work = Work(store, assistant)

    def close(self) -> bool:
        """Whether no model is still at work."""
        work, self.work = self.work, None
        with self._claims:
            return work is None or work.assistant.jobs.close(seconds=1)

    def _new_store(self, folder: Path, source: str, quiz: QuestionSet) -> Store:
        output = self._claims.enter_context(claim_new_set(folder, source, ()))
        store = Store(output, first=quiz)
        logger.warning(f"The quiz is kept in {store.path}. To go on with it another day, review that file.")
        return store
