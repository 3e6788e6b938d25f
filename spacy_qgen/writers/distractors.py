"""Having the chat model propose wrong options, from the section's other terms and likely misconceptions."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from ..ask.records import Item
from ..checks.support import asked_in
from ..delex.names import Mask
from ..models.chat import Prompt
from ..models.conversation import Conversation
from ..models.script import Script
from ..text.compare import holds
from ..text.tokens import without_stop
from .replies import lines_in

FIELDS = ("question", "answer", "evidence", "terms", "notes")
_OPTIONS = 5
_TERMS = 6


@dataclass(frozen=True)
class ChatGuesser:
    conversation: Conversation
    script: Script

    def __call__(self, items: Sequence[Item]) -> list[list[str]]:
        masks = [item.task.mask() for item in items]
        replies = self.conversation.reply(list(map(self._prompt, items, masks)))
        return [
            [without_stop(mask.restore(line)) for line in lines_in(reply)]
            for mask, reply in zip(masks, replies, strict=True)
        ]

    def _prompt(self, item: Item, mask: Mask) -> Prompt:
        outline, (question, key) = item.task.source.outline, asked_in(item)
        fields = {
            "evidence": mask.hide(" ".join(outline.line(*span) for span in item.evidence)),
            "terms": "; ".join(map(mask.hide, _siblings(item))) or "none",
            "question": mask.hide(question),
            "answer": mask.hide(key),
        }
        notes = (
            f"Codes such as {mask.placeholders[0]} stand for names. Use only those."
            if mask.placeholders
            else ""
        )
        return self.script.prompt(_OPTIONS * (8 + 2 * len(regex.findall(r"\w+", key))), notes=notes, **fields)


def _siblings(item: Item) -> list[str]:
    """The key terms that are explained most like it, and for a name the nearest of its sort."""
    source = item.task.source
    terms = source.terms.like(f"{item.text} {item.answer}", (item.answer_span or item.evidence[0])[0])
    names = source.peers.named_like(item.answer_span) if item.answer_span else []
    said = f"{item.text} {item.answer}"
    return list(dict.fromkeys(each for each in (*names[:4], *terms) if not holds(said, each)))[:_TERMS]
