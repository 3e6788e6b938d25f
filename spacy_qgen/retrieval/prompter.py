"""Sending the test set's prompts to a chat model, with names hidden where the user asked for that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files

import regex

from ..delex.names import Mask, Names
from ..delex.placeholders import Mention
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..models.chat import Prompt, Reply
from ..models.conversation import Conversation
from ..models.script import scripts_in
from ..writers.request import language_request
from .mix import STYLES

Fields = Mapping[str, str]
FindNames = Callable[[str], Sequence[Mention]]
FIELDS = {
    "draft": ("passage", "topic", "notes"),
    **dict.fromkeys(STYLES, ("question", "notes")),
    "reword": ("query", "words", "notes"),
    "multi_hop": ("first", "second", "notes"),
    "unanswerable": ("passage", "notes"),
    "answers": ("query", "passage", "notes"),
    "supports": ("statement", "passage", "notes"),
}
_WRITTEN = {"draft": "the question and the answer"}
_VERDICTS = ("answers", "supports")
_MAX_TOKENS = {"draft": 110, **dict.fromkeys(_VERDICTS, 3)}
_QUERY_TOKENS = 50
_NUMBERING = regex.compile(r"(?m)^\d+\. ")


class Prompter:
    def __init__(
        self,
        conversation: Conversation,
        folder: str | None,
        find_names: FindNames | None,
        lang: LanguageRules = ENGLISH,
    ) -> None:
        self.lang = lang
        self.conversation = conversation
        self._scripts = scripts_in(folder, files(__package__) / "prompts", FIELDS)
        self._find_names = find_names

    def prompt(self, name: str, fields: Fields) -> Prompt:
        notes, tokens = fields.get("notes", ""), _MAX_TOKENS.get(name, _QUERY_TOKENS)
        if name not in _VERDICTS and self.lang is not ENGLISH:
            what = _WRITTEN.get(
                name, "the query"
            )  # told to write its "reply", a small model answers the query
            request = language_request(self.conversation.model.name, self.lang, what)
            notes, tokens = f"{notes} {request}".strip(), 2 * tokens
        script = self._scripts.get(f"{name}.{self.lang.code}", self._scripts[name])
        return script.prompt(tokens, **{**fields, "notes": notes})

    def ask(self, requests: Sequence[tuple[str, Fields, str]]) -> list[Reply]:
        """Each request is a prompt's name, its fields, and the text in which names are looked for."""
        masks = [self._mask(fields, context) for _, fields, context in requests]
        prompts = [
            self.prompt(name, _hidden(fields, mask) if mask else fields)
            for (name, fields, _), mask in zip(requests, masks, strict=True)
        ]
        replies = zip(self.conversation.reply(prompts), masks, strict=True)
        return [replace(reply, text=mask.restore(reply.text)) if mask else reply for reply, mask in replies]

    def _mask(self, fields: Fields, context: str) -> Mask | None:
        """NER would miss a name in a short query that it finds in the passage."""
        if self._find_names is None:
            return None
        text = "\n\n".join([context, *(_NUMBERING.sub("", each) for each in fields.values())])
        return Mask(Names(text, self._find_names(text), self.lang), text)


def _hidden(fields: Fields, mask: Mask) -> Fields:
    def hide(line: str) -> str:
        start = found.end() if (found := _NUMBERING.match(line)) else 0
        return line[:start] + mask.hide(line[start:])

    hidden = {name: "\n".join(map(hide, value.split("\n"))) for name, value in fields.items()}
    if mask.note:
        hidden["notes"] = f"{hidden.get('notes', '')} {mask.note}".strip()
    return hidden
