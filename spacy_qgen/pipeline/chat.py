"""Building the chat writer and its critic from the settings of `qgen`."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from ..checks import critic
from ..errors import QGenError
from ..models.chat import ChatModel
from ..models.conversation import Conversation
from ..models.function import FunctionModel
from ..models.hub import GENERATOR
from ..models.script import Script
from ..writers import chat

_FIELDS = {"short": chat.FIELDS, "deep": chat.FIELDS, "answer": chat.FIELDS, "check": critic.FIELDS}


def make_chat(
    model: Any, endpoint: str | None, device: str, prompts: str | None, transcript: str | None, level: str | None
) -> tuple[chat.ChatWriter, critic.Critic]:
    scripts = _scripts(None if prompts is None else Path(prompts).expanduser())
    saved = None if transcript is None else Path(transcript).expanduser()
    conversation = Conversation(_model(model, endpoint, device), saved)
    return chat.ChatWriter(conversation, scripts, level), critic.Critic(conversation, scripts["check"])


def _model(model: Any, endpoint: str | None, device: str) -> ChatModel:
    name = (
        model if isinstance(model, str) and model != GENERATOR else None
    )  # that default is the other writer's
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
