"""One batch of prompts to an endpoint, fitted to what its server and model turn out to need."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

from ..errors import QGenError
from .chat import Prompt, Reply
from .endpoint_client import CHECK_URL, Client, StatusError
from .endpoint_replies import Completion, read_completion

logger = logging.getLogger("spacy_qgen")

# What a request can do without, the least widely known first.
_OPTIONS = {
    "reasoning_effort": "none",  # turns thinking off for Ollama and OpenAI
    "chat_template_kwargs": {"enable_thinking": False},  # and for llama.cpp and vLLM
    "logprobs": True,
    "temperature": 0,
}
_REFUSALS = (400, 413, 422)
_MOST_REFUSALS = 4  # before the first answer
_ROOMS = (0, 1024, 8192)  # tokens to think in, beyond the prompt's own limit


@dataclass
class Habits:
    """What earlier requests have shown."""

    model: str | None
    refused: frozenset[str] = frozenset()  # fields of a request
    room: int = 0
    has_answered: bool = False
    refusals: int = 0  # of single prompts


class Session:
    def __init__(self, client: Client, habits: Habits, concurrency: int) -> None:
        self._client, self._habits = client, habits
        self._slots = asyncio.Semaphore(concurrency)
        self._learning = asyncio.Lock()

    def run(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """In a thread, since a notebook has its own event loop. Ctrl-C drops the open requests."""
        loop = asyncio.new_event_loop()
        task = loop.create_task(self._reply_to_all(prompts))
        with ThreadPoolExecutor(1) as pool:
            try:
                future = pool.submit(loop.run_until_complete, task)
                while not future.done():
                    wait([future], timeout=0.2)  # on Windows, Ctrl-C cannot end a wait
                return future.result()
            finally:
                loop.call_soon_threadsafe(task.cancel)
                pool.submit(loop.close)

    async def _reply_to_all(self, prompts: Sequence[Prompt]) -> list[Reply]:
        try:
            self._habits.model = self._habits.model or await self._client.only_model()
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._reply(prompt)) for prompt in prompts]
            done = [task.result() for task in tasks]
            if all(each.is_malformed for each in done):
                probe = await self._complete(_shortened(prompts[0]))
                if probe.is_malformed:
                    raise QGenError(f"The endpoint {self._client.url} sends no chat completions. {CHECK_URL}")
                done[0] = _with_cost(done[0], probe)
            return [each.reply for each in done]
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            await self._client.close()

    async def _reply(self, prompt: Prompt) -> Completion:
        """Asks again with more room while thinking uses up the tokens."""
        habits = self._habits
        tries: list[Completion] = []
        async with self._slots:
            for room in _ROOMS[_ROOMS.index(habits.room) :]:
                try:
                    last = await self._complete(replace(prompt, max_tokens=prompt.max_tokens + room))
                except StatusError as error:
                    if tries and error.status in _REFUSALS:  # the model's context has no such room
                        break
                    raise
                tries.append(last)
                # A thought can begin without a tag, and then looks like an answer until it ends.
                may_be_thought = last.has_thought or not (room or habits.has_answered)
                if not (last.reply.is_cut and may_be_thought):
                    break
        if last.has_thought and last.reply.text:
            habits.room = max(habits.room, room, _ROOMS[1])
        habits.has_answered |= bool(last.reply.text)
        if not habits.has_answered and any(each.has_thought and each.reply.is_cut for each in tries):
            raise QGenError(
                f"The model {habits.model!r} at {self._client.url} uses up its tokens on thinking, and never "
                "answers. Turn its thinking off on the server, give it more context, or choose another model."
            )
        was_only_cut = not any(each.has_thought for each in tries)
        return _with_cost(tries.pop(0 if was_only_cut else -1), *tries)

    async def _complete(self, prompt: Prompt) -> Completion:
        refused = self._habits.refused
        if isinstance(result := await self._post(prompt, refused), Completion):
            return result
        # Servers word their errors freely. Whether a short prompt passes tells whose fault it is.
        async with self._learning:
            probes = [await self._learn(_shortened(prompt))] if self._habits.refused == refused else []
        if self._habits.refused != refused:
            return _with_cost(await self._complete(prompt), *probes)
        self._note_refusal(result)
        return _with_cost(Completion(Reply("")), *probes)

    def _note_refusal(self, error: StatusError) -> None:
        habits, cause = self._habits, error.said or f"status {error.status}"
        habits.refusals += 1
        if habits.refusals >= _MOST_REFUSALS and not habits.has_answered:
            raise QGenError(
                f"The endpoint {self._client.url} refuses every passage ({cause}). "
                "Check that its context is long enough."
            )
        if habits.refusals == 1:
            logger.warning(f"The endpoint refused a prompt, whose questions are left out: {cause}")

    async def _learn(self, probe: Prompt) -> Completion:
        """Leaves out one field after another, those that the error names first, until the server answers."""
        refused, guessed = self._habits.refused, []
        while isinstance(result := await self._post(probe, refused), StatusError):
            named = [name for name in (*_OPTIONS, "max_tokens") if name in result.said]
            suspect = next((name for name in (*named, *_OPTIONS) if name not in refused), None)
            if suspect is None:
                raise result
            refused |= {suspect}
            guessed += [] if suspect in named else [suspect]
        for name in guessed:  # another field, or a passing fault, may have been the cause
            if isinstance(again := await self._post(probe, refused - {name}), Completion):
                refused, result = refused - {name}, _with_cost(result, again)
        self._habits.refused = refused
        return result

    async def _post(self, prompt: Prompt, refused: frozenset[str]) -> Completion | StatusError:
        """An error that another prompt or other fields might avoid is returned, and any other is raised."""
        options = {name: value for name, value in _OPTIONS.items() if name not in refused}
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        request: dict[str, Any] = {"model": self._habits.model, "messages": list(prompt.messages), **options}
        try:
            return read_completion(await self._client.complete({**request, limit: prompt.max_tokens}))
        except StatusError as error:
            if "output limit was reached" in error.said:  # OpenAI, where no token was left for the answer
                return Completion(Reply("", is_cut=True), has_thought=True)
            if "Failed to parse input at" in error.said:  # llama.cpp's status 500 for one garbled reply
                return Completion(Reply(""), is_malformed=True)
            names_option = error.status in (403, 500, 501) and any(name in error.said for name in options)
            if error.status in _REFUSALS or names_option:
                return error
            raise


def _shortened(prompt: Prompt) -> Prompt:
    """With only the messages that every prompt of its job has."""
    return replace(prompt, messages=[*prompt.messages[:-1], {"role": "user", "content": "Say OK."}])


def _with_cost(kept: Completion, *others: Completion) -> Completion:
    replies = [each.reply for each in (kept, *others)]
    prompt_tokens = sum(each.prompt_tokens for each in replies)
    reply_tokens = sum(each.reply_tokens for each in replies)
    return replace(kept, reply=replace(kept.reply, prompt_tokens=prompt_tokens, reply_tokens=reply_tokens))
