"""Getting a chat checkpoint: gigabytes, so with the true size, one progress bar and a fixed revision."""

from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import QGenError
from .hub import download_failure, first_held, local_folder, logger
from .snapshots import is_whole

CHAT_MODEL = "HuggingFaceTB/SmolLM3-3B"
CHAT_LANGUAGES = ("en", "es", "de", "fr", "it", "pt")  # by its model card

# The first that the host has. A mirror may hold only one revision, and these two have the same weights.
_REVISIONS = {
    CHAT_MODEL: ("a07cc9a04f16550a088caea529712d1d335b0ac1", "fcdab600285a1a9288ed2b08a38e2499bb9cca79"),
}
_SMALL_FILES = ("*.json", "*.jinja", "merges.txt", "*.model")
_WEIGHTS = "model*.safetensors"


def find_chat_checkpoint(name: str) -> Path:
    """The checkpoint's folder. The network is used only if the Hub's cache lacks it."""
    if folder := local_folder(name):
        return folder
    from huggingface_hub import try_to_load_from_cache

    revisions = _REVISIONS.get(name, ("main",))
    for revision in revisions:
        with suppress(OSError, ValueError):
            config = try_to_load_from_cache(name, "config.json", revision=revision)
            if isinstance(config, str) and _is_whole(Path(config).parent):
                return Path(config).parent
    try:
        return _download(name, *_files(name, revisions))
    except QGenError:
        raise
    except Exception as error:
        raise download_failure(name, error) from error


def _is_whole(folder: Path) -> bool:
    """The weights come last, and a file gets its name only once all of it is there."""
    return is_whole(folder, "model.safetensors") and (folder / "tokenizer_config.json").exists()


def _files(name: str, revisions: tuple[str, ...]) -> tuple[str, list[str]]:
    revision, files = first_held(name, revisions)
    weights = [file for file in files if fnmatch(file, _WEIGHTS)]
    if not weights:
        raise QGenError(
            f"Cannot get the model {name!r}: it has no safetensors weights. For a GGUF file, give its path."
        )
    small = [file for file in files if any(fnmatch(file, pattern) for pattern in _SMALL_FILES)]
    return revision, small + weights


def _download(name: str, revision: str, files: list[str]) -> Path:
    from huggingface_hub import constants, hf_hub_download

    plans = [hf_hub_download(name, file, revision=revision, dry_run=True) for file in files]
    total = sum(plan.file_size or 0 for plan in plans if plan.will_download)
    size = f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"
    logger.warning(f"Downloading {name} ({size}) from huggingface.co, once, into {constants.HF_HUB_CACHE}")
    with tqdm(total=total, unit="B", unit_scale=True, disable=None, leave=False) as bar:
        share = _share_of(bar)
        paths = [Path(hf_hub_download(name, file, revision=revision, tqdm_class=share)) for file in files]
    for path in paths:  # what killed runs left of these files, which nothing would resume
        for leftover in path.resolve().parent.glob(f"{path.resolve().name}.*.incomplete"):
            with suppress(OSError):
                leftover.unlink()
    return paths[0].parent


def _share_of(bar: Any) -> Any:
    """A class to stand in for each file's own bar."""

    class Share(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            bar.update(n)

        def update_transfer(self, n: float | None = 1) -> None:
            """Without this, the Hub's client would open a second bar and count each byte twice."""

    return Share
