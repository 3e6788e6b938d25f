"""What frozen models make of a text, kept so that training computes it once."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import safetensors.torch
import torch
from spacy.util import minibatch

from ...errors import QGenError
from ...models.hub import find_checkpoint
from ...models.process import PerProcess
from ...models.snapshots import fingerprint

_LAYOUT = 1  # part of each key: raise it when a value must hold something else
_RECENT = 256  # values kept outside training, for a passage's other answers and an answer's next try
_BATCH = 8


class Cache:
    """In memory and small, until `keep_in` gives it a folder: a user's texts are never written to disk."""

    def __init__(self) -> None:
        self._file: str | None = None
        self._database = PerProcess(self._connect)
        self._models: dict[str, str] = {}

    def keep_in(self, folder: str | None) -> None:
        """Keep everything from now on: in `folder`, or else in a file that ends with the process."""
        self._file = str(Path(folder).expanduser() / "features.sqlite") if folder else ""
        self._database = PerProcess(self._connect)

    def texts(
        self, model: str, inputs: Sequence[str], run: Callable[[list[str]], Iterable[str]]
    ) -> list[str]:
        found = self._look_up(model, "text", inputs, lambda new: map(str.encode, run(new)), 8 * _BATCH)
        return [value.decode() for value in found]

    def tensors(
        self, model: str, inputs: Sequence[str], run: Callable[[list[str]], Iterable[torch.Tensor]]
    ) -> list[torch.Tensor]:
        """Rounded to half precision, whether they are new or not, so that the cache changes no result."""

        def pack(new: list[str]) -> Iterable[bytes]:
            return (safetensors.torch.save({"value": each.to("cpu", torch.half)}) for each in run(new))

        kind = "bfloat16" if torch.is_autocast_enabled("cpu") else "tensor"
        found = self._look_up(model, kind, inputs, pack, _BATCH)
        return [safetensors.torch.load(value)["value"].float() for value in found]

    def _look_up(
        self,
        model: str,
        kind: str,
        inputs: Sequence[str],
        run: Callable[[list[str]], Iterable[bytes]],
        size: int,
    ) -> list[bytes]:
        if model not in self._models:
            self._models[model] = fingerprint(find_checkpoint(model), _LAYOUT)
        keys = {
            text: hashlib.sha256(json.dumps([self._models[model], kind, text]).encode()).digest()
            for text in inputs
        }
        database = self._database.get("cpu")
        found = {
            text: value
            for text, key in keys.items()
            for (value,) in database.execute("SELECT value FROM cache WHERE key = ?", [key])
        }
        for new in minibatch(sorted(keys.keys() - found.keys(), key=lambda text: (len(text), text)), size):
            found.update(zip(new, run(new), strict=True))
            with database:
                rows = [(keys[text], found[text]) for text in new]
                database.executemany("INSERT OR IGNORE INTO cache VALUES (?, ?)", rows)
                if self._file is None:
                    database.execute("DELETE FROM cache WHERE rowid <= last_insert_rowid() - ?", [_RECENT])
        return [found[text] for text in inputs]

    def _connect(self, device: str) -> sqlite3.Connection:
        try:
            if self._file:
                Path(self._file).parent.mkdir(parents=True, exist_ok=True)
            file = ":memory:" if self._file is None else self._file
            database = sqlite3.connect(file, timeout=60, check_same_thread=False)
            database.execute("CREATE TABLE IF NOT EXISTS cache (key BLOB PRIMARY KEY, value BLOB)")
        except (OSError, sqlite3.Error) as error:
            raise QGenError(f"Cannot use the cache {self._file}: {error}. It is safe to delete.") from error
        return database
