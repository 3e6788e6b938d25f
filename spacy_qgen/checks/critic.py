"""The step in which the chat model holds each question and key against its evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..ask.records import Item, Verdict
from ..lang.en.questions import yes_or_no
from ..models.chat import Prompt, Reply
from ..models.conversation import Conversation
from ..models.script import Script
from ..question import Rejection

FIELDS = ("evidence", "question", "answer", "notes")
_CODES = "Codes such as {} stand for names that pupils will see, and make nothing unclear."
_TOKENS = 3  # room for markup around the word
_UNSCORED = 0.95  # how sure a "Yes" usually is


@dataclass(frozen=True)
class Critic:
    """It sees the evidence alone, which is cheap and shows that the evidence suffices."""

    conversation: Conversation
    script: Script

    def __call__(self, items: Sequence[Item]) -> Iterator[Verdict]:
        asked = [item for item in items if not item.task.kind.is_quoted]
        replies = iter(self.conversation.reply(list(map(self._prompt, asked))))
        for item in items:
            yield item if item.task.kind.is_quoted else _judged(item, next(replies))

    def _prompt(self, item: Item) -> Prompt:
        text, mask = item.task.source.outline.text, item.task.mask()
        evidence = " ".join(mask.hide(text[slice(*span)]) for span in item.evidence)
        question, answer = mask.hide(item.text), mask.hide(item.task.whole_answer or item.answer or "")
        notes = _CODES.format(mask.placeholders[0]) if mask.placeholders else ""
        return self.script.prompt(_TOKENS, evidence=evidence, question=question, answer=answer, notes=notes)


def _judged(item: Item, reply: Reply) -> Verdict:
    if (is_right := yes_or_no(reply.text)) is None:
        return Rejection(
            item.text, "unverified", f"the model's check said neither yes nor no: {reply.text!r:.60}"
        )
    if not is_right:
        return Rejection(
            item.text, "unsupported", f"the model's check refused it, with the answer {item.answer!r}"
        )
    chance = next((math.exp(value) for token, value in reply.tokens if yes_or_no(token)), _UNSCORED)
    return replace(item, score=item.score * chance)
