"""A list that is kept on disk, so that a corpus can be gone through twice in little memory."""

import io
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it has no name, so even a kill leaves nothing)
        self._count = 0

    def extend(self, items: Iterable[T]) -> None:
        """All of them or, if they raise, none."""
        end, count = self._file.seek(0, io.SEEK_END), 0
        try:
            for item in items:
                pickle.dump(item, self._file)
                count += 1
        except Exception:
            self._file.truncate(end)
            raise
        self._count += count

    def __iter__(self) -> Iterator[T]:
        position = 0
        for _ in range(self._count):
            self._file.seek(position)  # another iterator may have moved it
            item = pickle.load(self._file)
            position = self._file.tell()
            yield item

    def __len__(self) -> int:
        return self._count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()
