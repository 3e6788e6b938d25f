"""The step that puts each item before the guard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..ask.records import Item, Task, Verdict, Writer
from ..ask.settings import Settings
from ..question import Entity, Rejection
from .guard import Guard, heard


def guard(task: Task, text: str, settings: Settings) -> tuple[Entity, ...] | Rejection:
    """Where the names and numbers of a text stand in the task's passage, or why the text is rejected."""
    outline, passage = task.source.outline, task.passage
    shown = () if settings.generator else task.headings  # a generator sees none
    return Guard(
        passage.source,
        passage.start,
        passage.entities,
        settings.rare_words,
        heard(settings.witness, outline),
        lang=outline.lang,
        headings=[(outline.text[start:end], start) for start, end in shown],
        is_used_nearby=outline.uses_word,
        # "Benjamin Franklin" for a passage's "Franklin". The verifier shows whether he is the one meant.
        document=outline if settings.verifier else None,
    ).check(text, task.target.start)


def check_faithful(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        yield item if "unfaithful" in item.meta else _guarded(item, settings)


def _guarded(item: Item, settings: Settings) -> Verdict:
    if isinstance(found := guard(item.task, item.text, settings), Rejection):
        return found
    # A key that the user or the plan gave is no invention.
    keys = [*([item.answer] if item.answer and item.answer != item.task.answer else []), *item.also_right]
    for key in keys:
        if isinstance(fault := guard(item.task, item.lang.uncapitalized(key), settings), Rejection):
            return Rejection(item.text, fault.reason, f"in the answer, {fault.detail}")
    text = item.task.source.outline.text  # the passage has a table's headings without their capitals
    return replace(item, entities=tuple(replace(each, text=text[each.start : each.end]) for each in found))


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
