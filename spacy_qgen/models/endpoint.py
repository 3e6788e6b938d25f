"""A chat model behind an OpenAI-compatible endpoint, such as Ollama, vLLM, llama.cpp or OpenAI."""

import logging
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import QGenError
from .chat import Prompt, Reply
from .endpoint_access import base_url

if TYPE_CHECKING:
    from .endpoint_session import Habits

logger = logging.getLogger("spacy_qgen")


class Endpoint:
    """Holds no key and no connection, so it can be pickled and forked.

    `is_trusted` is false where the URL came from a saved pipeline, and not from the caller.
    """

    def __init__(
        self,
        url: str,
        model: str | None = None,
        *,
        is_trusted: bool = True,
        concurrency: int = 4,
        timeout: float = 300.0,
        retries: int = 3,
    ) -> None:
        if concurrency < 1 or retries < 0 or not 0 < timeout < math.inf:
            raise QGenError(
                "An endpoint's concurrency and timeout must be above 0, and its retries 0 or more."
            )
        self.url = base_url(url)
        self.model = model
        self.name = f"{model} at {self.url}" if model else self.url
        self.is_trusted = is_trusted
        self.concurrency, self.timeout, self.retries = concurrency, timeout, retries
        self._habits: Habits | None = None

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        if not prompts:
            return []
        from .endpoint_client import Client
        from .endpoint_session import Habits, Session

        if self._habits is None:
            if not self.is_trusted:
                logger.warning(f"This saved pipeline sends your text to {self.url}")
            self._habits = Habits(self.model)
        client = Client(self.url, self.is_trusted, self.timeout, self.retries)
        return Session(client, self._habits, self.concurrency).run(prompts)
