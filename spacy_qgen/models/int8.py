"""The user's cache of checkpoints that were converted to CTranslate2 int8, and the threads that run them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path

from .folders import replacing
from .hub import fingerprint, logger

_MAX_WORKERS = 8  # each has its own working memory


def cached(source: Path, layout: int) -> Path:
    """Where the checkpoint's conversion belongs. Raise `layout` when that must hold something else."""
    return cached_assets_path("spacy-qgen", "ctranslate2", "int8") / fingerprint(source, layout)


def convert_once(name: str, folder: Path, convert: Callable[[Path], None]) -> None:
    """Of several first runs, one converts and the others wait."""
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
