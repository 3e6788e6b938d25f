"""Building the chat writer and its critic from the settings of `qgen`."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from ..ask.records import Guesser, Judges, Verifier
from ..checks import verifiers
from ..checks.critic import ChatCritic, TrainedCritic
from ..checks.plain_critic import PlainCritic
from ..checks.verifiers import ByChat, ByEntailment
from ..errors import QGenError
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..models.chat import ChatModel
from ..models.conversation import Conversation
from ..models.entailment import Entailment
from ..models.function import FunctionModel
from ..models.hub import ENTAILMENT, GENERATOR, TUNED
from ..models.script import scripts_in
from ..writers import chat, distractors

_FIELDS = {
    **dict.fromkeys(("short", "deep", "answer"), chat.FIELDS),
    "distractors": distractors.FIELDS,
    **dict.fromkeys(("verify", "check"), verifiers.FIELDS),
}


class Chat(NamedTuple):
    """What the chat model does."""

    writer: chat.ChatWriter
    guesser: Guesser
    english: Judges
    multilingual: Judges
    by_chat: Verifier  # the verifier, or else a second opinion

    def judges(self, lang: LanguageRules) -> Judges:
        return self.english if lang is ENGLISH else self.multilingual


def make_chat(
    model: Any,
    endpoint: str | None,
    device: str,
    prompts: str | None,
    transcript: str | None,
    entailment: str = "auto",
    level: str | None = None,
) -> Chat:
    scripts = scripts_in(prompts, files("spacy_qgen.writers") / "prompts", _FIELDS)
    conversation = make_conversation(model, endpoint, device, transcript)
    entailment = verifier_name(entailment, model, endpoint)
    by_chat, opinion = (ByChat(conversation, scripts[name]) for name in ("verify", "check"))
    if entailment == "chat":  # a model that is trusted to verify knows too much to be tempted
        english = Judges(by_chat, ChatCritic(opinion), None)
    else:
        own = entailment_judges(entailment, device)
        english = Judges(own.verifier, own.critic or ChatCritic(opinion), opinion)
    # The default reads only English, and the chat model verifies better than a small multilingual one.
    others = Judges(replace(by_chat, is_small=True), PlainCritic(), None, verifies_passages=False)
    return Chat(
        chat.ChatWriter(conversation, scripts, level),
        distractors.ChatGuesser(conversation, scripts["distractors"]),
        english,
        others if entailment == ENTAILMENT else english,
        by_chat,
    )


def entailment_judges(entailment: str, device: str) -> Judges:
    """Those that need no chat model."""
    if entailment == "chat":
        raise QGenError('entailment = "chat" goes only with the chat writer: name an entailment model.')
    reader = Entailment(entailment, device)
    return Judges(ByEntailment(reader), TrainedCritic(reader) if entailment == ENTAILMENT else None, None)


def make_conversation(model: Any, endpoint: str | None, device: str, transcript: str | None) -> Conversation:
    saved = None if transcript is None else Path(transcript).expanduser()
    return Conversation(_model(model, endpoint, device), saved)


def verifier_name(entailment: str, model: Any, endpoint: str | None) -> str:
    """Who brings an endpoint or a function expects no download."""
    if entailment != "auto":
        return entailment
    return ENTAILMENT if endpoint is None and isinstance(model, str) else "chat"


def _model(model: Any, endpoint: str | None, device: str) -> ChatModel:
    # Those two are the other writer's defaults, in a new config and in a saved one.
    name = model if isinstance(model, str) and model not in (TUNED, GENERATOR) else None
    if endpoint is not None:
        if not isinstance(model, str):
            raise QGenError("With an endpoint, model is the name that the server knows it by.")
        from ..models.endpoint import Endpoint

        return Endpoint(endpoint, name)
    if isinstance(model, str):
        from ..models.embedded import CHAT_MODEL, embedded_model

        return embedded_model(name or CHAT_MODEL, device)
    if isinstance(model, ChatModel):
        return model
    if callable(model):
        return FunctionModel(model)
    raise QGenError("The chat writer's model is a name, a path, or a function from messages to text.")
