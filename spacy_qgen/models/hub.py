"""Finding a checkpoint by folder or Hub name, with one-line announcements and errors."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import QGenError, first_line

GENERATOR = "google/flan-t5-base"
READER = "deepset/tinyroberta-squad2"
NER = "dslim/distilbert-NER"
SECOND_NER = "dslim/bert-base-NER"
LANGUAGE_MODEL = "openai-community/gpt2"
EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
ENCODER = "FacebookAI/roberta-base"
QA_MODEL = "google/flan-t5-small"
PRESETS = {"fast": "google/flan-t5-small", "default": GENERATOR, "best": "google/flan-t5-large"}

logger = logging.getLogger("spacy_qgen")

_SIZES = {
    GENERATOR: "990 MB",
    READER: "330 MB",
    NER: "260 MB",
    SECOND_NER: "430 MB",
    LANGUAGE_MODEL: "550 MB",
    EMBEDDER: "440 MB",
    ENCODER: "500 MB",
    QA_MODEL: "310 MB",
    PRESETS["best"]: "3.1 GB",
}
_SMALL_FILES = ["*.json", "*.txt", "*.model"]
# Repositories hold the same weights in several formats, and one is enough.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def local_folder(name: str) -> Path | None:
    """The folder that `name` is, or None if it is a Hub name."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path.resolve()
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1 or not name:
        raise QGenError(f"There is no model folder {name!r}.")
    return None


def find_checkpoint(name: str) -> Path:
    """The checkpoint's folder. The network is used only if the Hub's cache lacks it."""
    if local := local_folder(name):
        return local
    for weights in _WEIGHTS:
        with suppress(OSError, ValueError):
            if any((folder := _snapshot(name, weights, local=True)).glob(weights)):
                return folder
    return _download(name)


def fingerprint(folder: Path, layout: int) -> str:
    """Changes when a checkpoint is trained further in place, without reading its weights."""
    model_files = (
        file for file in folder.iterdir() if file.suffix in (".json", ".safetensors", ".bin", ".model")
    )
    files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in model_files)
    return hashlib.sha256(repr((layout, str(folder), files)).encode()).hexdigest()[:16]


def _snapshot(name: str, weights: str, local: bool) -> Path:
    from huggingface_hub import snapshot_download

    patterns = [*_SMALL_FILES, weights]
    return Path(
        snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=local)
    )


def _download(name: str) -> Path:
    from huggingface_hub import constants, model_info

    try:
        files = [Path(file.rfilename) for file in model_info(name, timeout=30).siblings or ()]
        weights = next((pattern for pattern in _WEIGHTS if any(file.match(pattern) for file in files)), None)
        if weights is not None:
            size = f" ({_SIZES[name]})" if name in _SIZES else ""
            logger.warning(
                f"Downloading {name}{size} from huggingface.co, once, into {constants.HF_HUB_CACHE}"
            )
            return _snapshot(name, weights, local=False)
    except Exception as error:  # the HTTP client's errors share no base with OSError
        raise download_failure(name, error) from None
    raise QGenError(f"Cannot get the model {name!r}: it has no PyTorch weights.")


def download_failure(name: str, error: Exception) -> QGenError:
    from huggingface_hub import errors

    if isinstance(error, errors.OfflineModeIsEnabled):
        cause = "it is not in the cache, and HF_HUB_OFFLINE is set"
    elif isinstance(error, errors.HfHubHTTPError | errors.HFValidationError):
        status = getattr(getattr(error, "response", None), "status_code", 404)
        unknown = "it is no folder, and huggingface.co has no such model or denies access to it"
        cause = unknown if status in (401, 403, 404) else f"huggingface.co answered with status {status}"
    else:
        cause = f"the download from huggingface.co failed; check the network ({first_line(error)})"
    return QGenError(f"Cannot get the model {name!r}: {cause}.")


@contextmanager
def quiet() -> Iterator[None]:
    """Hold back the bars and notes that `transformers` prints for every checkpoint."""
    from transformers.utils import logging as hf_logging

    verbosity, had_bars = hf_logging.get_verbosity(), hf_logging.is_progress_bar_enabled()
    hf_logging.set_verbosity_error()
    hf_logging.disable_progress_bar()
    try:
        yield
    finally:
        hf_logging.set_verbosity(verbosity)
        if had_bars:
            hf_logging.enable_progress_bar()


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Name the model in whatever goes wrong while it loads."""
    try:
        with quiet():
            yield
    except QGenError:
        raise
    except Exception as error:
        raise QGenError(f"Cannot load the model {name!r}: {first_line(error)}") from error


def load_weights(model_class: Any, folder: Path, task: str) -> Any:
    """`from_pretrained`, but a checkpoint without the task's head is an error, not a random head."""
    model, info = model_class.from_pretrained(folder, output_loading_info=True)
    # PEGASUS computes its position vectors, so its checkpoints may leave them out.
    computed = ("embed_positions.weight",) if model.config.model_type == "pegasus" else ()
    if not all(key.endswith(computed) for key in info["missing_keys"]):
        raise ValueError(f"it was not trained for {task}.")
    return model
