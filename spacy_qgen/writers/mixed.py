"""The writer that the loop gets: the user's, and the cloze writer for the kinds that quote the text."""

from collections.abc import Sequence
from dataclasses import replace

from ..ask.records import Task, Verdict, Writer
from ..errors import QGenError
from .cloze import ClozeWriter


class MixedWriter:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def write(self, tasks: Sequence[Task]) -> list[Sequence[Verdict]]:
        written: dict[Task, Sequence[Verdict]] = {
            task: [replace(draft, task=task) for draft in task.deferred] for task in tasks if task.deferred
        }
        for writer, is_quoted in ((self._writer, False), (ClozeWriter(), True)):
            if own := [task for task in tasks if task.kind.is_quoted == is_quoted and not task.deferred]:
                drafts = [list(each) for each in writer.write(own)]
                if len(drafts) != len(own) or not all(
                    isinstance(d, Verdict) for each in drafts for d in each
                ):
                    raise QGenError("A writer must return a list of Items for each task that it is given.")
                written.update(zip(own, drafts, strict=True))
        return [written[task] for task in tasks]
