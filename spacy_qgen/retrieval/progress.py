"""The finished work of a run, kept in its output folder until the set is whole."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from hashlib import blake2b
from pathlib import Path

from ..errors import QGenError
from ..models.hub import logger
from ..question import Rejection
from ..reading.document import Document
from .brief import Brief
from .collection import Collection
from .queries import Assignment, Outcome, Query

_FORMAT = 1
Job = Assignment | Query  # to write a query, or to label one


class Progress:
    """A line of JSON for each job. A run makes the same choices again, and finds their outcomes here."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._done: dict[str, Outcome] = dict(_read(path)) if path and path.exists() else {}

    def __len__(self) -> int:
        return len(self._done)

    def outcome(self, job: Job) -> Outcome | None:
        return self._done.get(_key(job))

    def add(self, jobs: Sequence[Job], outcomes: Sequence[Outcome]) -> None:
        new = dict(zip(map(_key, jobs), outcomes, strict=True))
        self._done |= new
        if self._path:
            rows = ({"format": _FORMAT, "job": key, "outcome": vars(each)} for key, each in new.items())
            with self._path.open("a", encoding="utf-8") as file:
                # From a new line, since a kill may have cut the last one short.
                file.writelines(f"\n{json.dumps(row)}" for row in rows)
                file.flush()
                os.fsync(file.fileno())


def _key(job: Job) -> str:
    return blake2b(json.dumps(asdict(job)).encode(), digest_size=12).hexdigest()


def _read(path: Path) -> Iterator[tuple[str, Outcome]]:
    for line in path.read_bytes().splitlines():
        try:
            row = json.loads(line)
            if row["format"] != _FORMAT:
                raise QGenError(f"{path} is from a later spacy-qgen. Upgrade, or delete it to start again.")
            own = row["outcome"]
            yield row["job"], Query.from_dict(own) if "facts" in own else Rejection(**{**own, "choices": ()})
        except (ValueError, LookupError, TypeError):
            continue


@contextmanager
def open_progress(folder: Path | None, corpus: Collection, brief: Brief) -> Iterator[Progress]:
    """That of the run with this corpus and these settings. It is deleted when the block ends well."""
    if folder is None:
        yield Progress()
        return
    path = folder / f".testset.{_digest(corpus, brief)}.progress"
    if progress := Progress(path):
        logger.warning(f"Resuming: {len(progress):,} drafts and labels are done.")
    elif other := next((each for each in folder.glob(".testset.*.progress") if each != path), None):
        logger.warning(
            f"Starting anew, since the unfinished run to {folder} had other settings or input. "
            f"Its results stay in {other}"
        )
    try:
        yield progress
    except (KeyboardInterrupt, QGenError, OSError) as error:
        way_on = " The work so far is saved, and the same command goes on from there." * bool(progress)
        if isinstance(error, KeyboardInterrupt):
            logger.warning(f"Stopped.{way_on}")
            raise
        raise QGenError(f"{error}{way_on}") from error
    path.unlink(missing_ok=True)


def _digest(corpus: Collection, brief: Brief) -> str:
    """Of all that a job's outcome depends on. The total and the mix only choose among the jobs."""
    settings = dict(brief.order.settings)
    if not isinstance(model := settings.get("model", ""), str):  # a function, or a chat model of the user's
        settings["model"] = getattr(model, "name", None) or getattr(model, "__qualname__", "")
    settings["brief"] = [brief.audience, brief.examples, corpus.subject, brief.overlap, brief.neighbours]
    documents = (Document(each.id, each.titled, is_markdown=each.is_markdown) for each in corpus.chunks)
    return replace(brief.order, settings=settings).digest(documents)
