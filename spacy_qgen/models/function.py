"""A plain Python function from messages to text, as a chat model."""

from collections.abc import Callable, Sequence

from ..errors import QGenError, first_line
from .chat import Message, Prompt, Reply

UNNAMED = "spacy-qgen.function."  # starts the registry name that a function has in one process only


class FunctionModel:
    def __init__(self, function: Callable[[list[Message]], str]) -> None:
        self.name = getattr(function, "__qualname__", type(function).__qualname__)
        self._function = function

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return [Reply(self._text(prompt)) for prompt in prompts]

    def _text(self, prompt: Prompt) -> str:
        try:
            text = self._function([dict(message) for message in prompt.messages])
        except Exception as error:  # most often an outage, which must stop a run and not fail a document
            raise QGenError(f"The chat function {self.name} failed: {first_line(error)}") from error
        if not isinstance(text, str | None):
            raise QGenError(f"The chat function {self.name} must return a string, not {text!r:.60}.")
        return text or ""
