"""A list that is kept on disk, so that a corpus can be gone through twice in little memory."""

import io
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
                with _naming_the_folder():
                    pickle.dump(item, self._file)
                    self._file.flush()
                count += 1
        except Exception:
            with _naming_the_folder():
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
        with suppress(OSError):  # it tries again to write what a full disk refused
            self._file.close()


@contextmanager
def _naming_the_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:  # it stays one, since a QGenError would count as the fault of a document
        raise OSError(
            f"Cannot write a temporary file in {tempfile.gettempdir()}: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from error
