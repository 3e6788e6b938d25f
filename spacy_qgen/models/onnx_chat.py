"""A chat model on the CPU, in integers, through ONNX Runtime."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax

from . import onnx_graph
from .chat import Prompt, Reply
from .chat_tokens import ChatTokens
from .int8 import conversion_folder, convert_once
from .onnx_int8 import open_session

# These bound the memory beside the weights. SmolLM3-3B's keys and values take 74 kB for each token.
_PREFIX_TOKENS = 3072  # in all cached prefixes
_BATCH_TOKENS = 5120  # in the rows that are written together
_READ_AT_ONCE = 256
_SPARE = 16  # places by which the rows grow; each step reads the empty ones too


@dataclass
class _Row:
    ids: list[int]  # of the prompt, after its prefix
    max_tokens: int
    written: list[tuple[int, float]] = field(default_factory=list)

    @property
    def length(self) -> int:
        """How many keys it has: the last token written is not yet read."""
        return len(self.ids) + len(self.written) - 1

    def choose(self, logits: np.ndarray) -> None:
        token = int(logits.argmax())
        self.written.append((token, float(log_softmax(logits)[token])))


class OnnxChat:
    """Reads each prefix once and each prompt unpadded, and then writes the replies together."""

    def __init__(self, name: str, source: Path, config: Any) -> None:
        self.name = name
        self._tokens = ChatTokens(source)
        folder = conversion_folder(source, onnx_graph.LAYOUT, "onnx")
        convert_once(name, folder, lambda partial: onnx_graph.convert(source, config, partial))
        self._session = open_session(folder)
        shape = (2 * config.num_hidden_layers, config.num_key_value_heads, 0, onnx_graph.head_size(config))
        self._nothing = np.zeros(shape, np.float16)
        self._prefixes: dict[tuple[int, ...], np.ndarray] = {}

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        groups: dict[tuple[int, ...], dict[int, _Row]] = defaultdict(dict)
        for index, prompt in enumerate(prompts):
            if ids := self._tokens.encode(prompt):
                prefix = self._tokens.prefix(prompt, ids)
                groups[prefix][index] = _Row(ids[len(prefix) :], prompt.max_tokens)
        replies = [Reply("")] * len(prompts)
        for prefix, rows in groups.items():
            shared = self._cached(prefix)
            for batch in _batches(list(rows.values())):
                self._write(shared, batch)
            for index, row in rows.items():
                replies[index] = self._tokens.decode(row.written, len(prefix) + len(row.ids))
        return replies

    def _cached(self, prefix: tuple[int, ...]) -> np.ndarray:
        """The prefix's keys and values. Those unused for longest make room."""
        if not prefix:
            return self._nothing
        known = self._prefixes.pop(prefix, None)
        while self._prefixes and sum(map(len, self._prefixes)) + len(prefix) > _PREFIX_TOKENS:
            del self._prefixes[next(iter(self._prefixes))]
        self._prefixes[prefix] = self._read(self._nothing, prefix)[1] if known is None else known
        return self._prefixes[prefix]

    def _read(self, shared: np.ndarray, ids: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The logits after `ids`, and their keys and values."""
        own = self._nothing
        for start in range(0, len(ids), _READ_AT_ONCE):
            logits, new = self._run([ids[start : start + _READ_AT_ONCE]], shared, own[:, :, None], [start])
            own = np.concatenate([own, new[:, :, 0]], axis=2)
        return logits[0], own

    def _write(self, shared: np.ndarray, batch: list[_Row]) -> None:
        rows, memories = [], []
        for row in batch:
            logits, memory = self._read(shared, row.ids)
            row.choose(logits)
            if not self._is_done(row):
                rows.append(row)
                memories.append(memory)
        while rows:
            # Laid out anew whenever a row ends or runs out of room, so that no step works for a finished one.
            own = _stack(memories)
            while not any(self._is_done(row) or row.length == own.shape[3] for row in rows):
                lengths = [row.length for row in rows]
                logits, new = self._run([[row.written[-1][0]] for row in rows], shared, own, lengths)
                own[:, :, range(len(rows)), lengths] = new[:, :, :, 0]
                for row, scores in zip(rows, logits, strict=True):
                    row.choose(scores)
            memories = [own[:, :, n, : row.length] for n, row in enumerate(rows) if not self._is_done(row)]
            rows = [row for row in rows if not self._is_done(row)]

    def _is_done(self, row: _Row) -> bool:
        return len(row.written) == row.max_tokens or row.written[-1][0] in self._tokens.ends

    def _run(
        self, ids: Sequence[Sequence[int]], shared: np.ndarray, own: np.ndarray, lengths: list[int]
    ) -> list[np.ndarray]:
        count, room, filled = len(ids[0]), own.shape[3], np.array(lengths)[:, None]
        visible = np.empty((len(ids), count, room + count), bool)
        visible[:, :, :room] = (np.arange(room) < filled)[:, None]
        visible[:, :, room:] = np.tri(count, dtype=bool)
        inputs = {
            "ids": np.array(ids, np.int64),
            "positions": (shared.shape[2] + filled + np.arange(count)).astype(np.float32),
            "mask": np.where(visible, 0, -np.inf).astype(np.float32)[:, :, None],
            **{f"shared.{n}": part for n, part in enumerate(shared)},
            **{f"own.{n}": part for n, part in enumerate(own)},
        }
        return self._session.run(["logits", "new"], inputs)


def _batches(rows: list[_Row]) -> Iterator[list[_Row]]:
    batch: list[_Row] = []
    for row in sorted(rows, key=lambda row: len(row.ids) + row.max_tokens):
        if batch and (len(batch) + 1) * (len(row.ids) + row.max_tokens) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    yield batch


def _stack(memories: list[np.ndarray]) -> np.ndarray:
    """Empties the list, to free the old arrays as early as it can."""
    parts, heads, _, size = memories[0].shape
    room = max(memory.shape[2] for memory in memories) + _SPARE
    own = np.zeros((parts, heads, len(memories), room, size), np.float16)
    while memories:
        memory = memories.pop()
        own[:, :, len(memories), : memory.shape[2]] = memory
    return own
