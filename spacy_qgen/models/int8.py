"""The user's cache of checkpoints that were converted to int8, and the threads that run them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path

from .folders import replacing
from .hub import logger
from .snapshots import fingerprint, portable_fingerprint

_MAX_WORKERS = 8  # each has its own working memory


def conversion_folder(source: Path, layout: int, runtime: str = "ctranslate2") -> Path:
    """Where the checkpoint's conversion belongs. Raise `layout` when that must hold something else.

    A conversion that is stored under the plain fingerprint stays there, for any older spacy-qgen that shares
    the cache. It gets a note of its name, by which a copy of the cache finds it.
    """
    cache = cached_assets_path("spacy-qgen", runtime, "int8")
    folder, older = cache / portable_fingerprint(source, layout), cache / fingerprint(source, layout)
    if folder.exists():
        return folder
    note = cache / f"{folder.name}.txt"
    with suppress(OSError):
        if (name := note.read_text(encoding="utf-8")).isalnum() and (cache / name).exists():
            return cache / name
    if older.exists():
        with suppress(OSError):  # the cache may be read-only
            note.write_text(older.name, encoding="utf-8")
        return older
    return folder


def convert_once(name: str, folder: Path, convert: Callable[[Path], None]) -> None:
    """Of several first runs, one converts and the others wait."""
    if folder.exists():  # without the lock, which a read-only cache cannot give
        return
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            logger.warning(f"Converting {name} to int8, once, into {folder}")
            with replacing(folder) as partial:
                convert(partial)


@contextmanager
def cpu_workers() -> Iterator[int]:
    """How many workers of one thread to build. That beats several threads on one batch."""
    threads = torch.get_num_threads()
    try:
        yield min(threads, _MAX_WORKERS)
    finally:
        torch.set_num_threads(threads)  # CTranslate2 has just set PyTorch's count to its own
