"""The step that puts each item before the guard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..ask.records import Item, Task, Verdict, Writer
from ..ask.settings import Settings
from ..question import Entity, Rejection
from .guard import Guard


def guard(task: Task, text: str, settings: Settings) -> tuple[Entity, ...] | Rejection:
    """Where the names and numbers of a text stand in the task's passage, or why the text is rejected."""
    passage = task.passage
    own = Guard(passage.source, passage.start, passage.entities, settings.rare_words, settings.witness)
    return own.check(text, task.target.start)


def check_faithful(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        found = () if "unfaithful" in item.meta else guard(item.task, item.text, settings)
        yield found if isinstance(found, Rejection) else replace(item, entities=found)


@dataclass(frozen=True)
class KeepUnfaithful:
    """Marks a task's best draft where the guard would reject them all. The checks let a marked one pass."""

    writer: Writer
    settings: Settings

    def write(self, tasks: Sequence[Task]) -> list[Sequence[Verdict]]:
        return [self._marked(drafts) for drafts in self.writer.write(tasks)]

    def _marked(self, drafts: Sequence[Verdict]) -> Sequence[Verdict]:
        items = [draft for draft in drafts if isinstance(draft, Item)]
        faults = [each.reason for each in check_faithful(self.settings, items) if isinstance(each, Rejection)]
        if not items or len(faults) < len(items):
            return drafts
        marked = replace(items[0], meta={"unfaithful": faults[0], **items[0].meta})
        return [marked if draft is items[0] else draft for draft in drafts]
