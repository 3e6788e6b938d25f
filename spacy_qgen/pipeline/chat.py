"""Building the chat writer and its critic from the settings of `qgen`."""

from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from ..ask.records import Critic, Guesser, Verifier
from ..checks import verifiers
from ..checks.critic import ChatCritic, TrainedCritic
from ..checks.verifiers import ByChat, ByEntailment
from ..errors import QGenError
from ..models.chat import ChatModel
from ..models.conversation import Conversation
from ..models.entailment import Entailment
from ..models.function import FunctionModel
from ..models.hub import ENTAILMENT, GENERATOR, TUNED
from ..models.script import Script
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
    verifier: Verifier
    critic: Critic
    pupil: Verifier | None
    by_chat: Verifier  # the verifier, or else a second opinion


def make_chat(
    model: Any,
    endpoint: str | None,
    device: str,
    prompts: str | None,
    transcript: str | None,
    entailment: str = "auto",
    level: str | None = None,
) -> Chat:
    scripts = _scripts(None if prompts is None else Path(prompts).expanduser())
    saved = None if transcript is None else Path(transcript).expanduser()
    conversation = Conversation(_model(model, endpoint, device), saved)
    if entailment == "auto":  # who brings an endpoint or a function expects no download
        entailment = ENTAILMENT if endpoint is None and isinstance(model, str) else "chat"
    by_chat, opinion = (ByChat(conversation, scripts[name]) for name in ("verify", "check"))
    reader = None if entailment == "chat" else Entailment(entailment, device)
    return Chat(
        chat.ChatWriter(conversation, scripts, level),
        distractors.ChatGuesser(conversation, scripts["distractors"]),
        ByEntailment(reader) if reader else by_chat,
        TrainedCritic(reader) if reader and entailment == ENTAILMENT else ChatCritic(opinion),
        opinion if reader else None,  # a model that is trusted to verify knows too much to be tempted
        by_chat,
    )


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


def _scripts(folder: Path | None) -> dict[str, Script]:
    """The user's files, and ours for those that the folder lacks."""
    names = {name: f"{name}.txt" for name in _FIELDS}
    own = {name: folder / file for name, file in names.items() if folder and (folder / file).is_file()}
    if folder and not own:
        raise QGenError(
            f"prompts must be a folder with one of {', '.join(names.values())}, and {folder} is not."
        )
    ours = files("spacy_qgen.writers") / "prompts"
    return {name: Script(own.get(name) or ours / file, _FIELDS[name]) for name, file in names.items()}
