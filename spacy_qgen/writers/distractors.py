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
from ..text.compare import holds, words
from ..text.tokens import without_stop
from .replies import lines_in
from .request import language_request

FIELDS = ("question", "answer", "evidence", "terms", "notes")
_OPTIONS = 5
_TERMS = 4
_TERM_WORDS = 4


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
        language = language_request(self.conversation.model.name, item.lang, "the options")
        tokens = 8 + (len(key) if language else 2 * len(regex.findall(r"\w+", key)))
        return self.script.prompt(_OPTIONS * tokens, notes=f"{notes} {language}".strip(), **fields)


def _siblings(item: Item) -> list[str]:
    """For a key that is a term or a name, others of its sort. A small model copies any that it gets."""
    source, key = item.task.source, item.lang.article.sub("", item.answer or "")
    if len(key.split()) > _TERM_WORDS:
        return []
    start, end = item.answer_span or item.evidence[0]
    terms = source.terms.like(f"{item.text} {key}", start)
    if not item.lang.is_noun(key) and source.outline.index.capitalizes(
        words(key, item.lang)[-1] if words(key, item.lang) else ""
    ):
        names = source.peers.named_like((start, end)) if item.answer_span else []
        like = [
            *(
                each
                for each in (*terms, *source.peers.names)
                if words(each, item.lang)[-1:] == words(key, item.lang)[-1:]
            ),
            *names[:2],
        ]
    else:
        is_term = any(holds(key, term.name, item.lang) for term in source.terms.all)
        like = [each for each in terms if is_term and (each[:1].islower() or item.lang.is_noun(each))]
    said = f"{item.text} {key}"
    return list(
        dict.fromkeys(item.lang.article.sub("", each) for each in like if not holds(said, each, item.lang))
    )[:_TERMS]
