"""Finding a checkpoint by folder or Hub name, with one-line announcements and errors."""

import fnmatch
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import QGenError, first_line
from .snapshots import has_tokenizer, is_whole

GENERATOR = "google/flan-t5-base"
TUNED = "qgen-t5-base"  # that model with the adapter in this package
READER = "deepset/tinyroberta-squad2"
ENTAILMENT = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
NER = "dslim/distilbert-NER"
SECOND_NER = "dslim/bert-base-NER"
LANGUAGE_MODEL = "openai-community/gpt2"
EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
ENCODER = "FacebookAI/roberta-base"
QA_MODEL = "google/flan-t5-small"
PRESETS = {"fast": "google/flan-t5-small", "default": TUNED, "best": "google/flan-t5-large"}

logger = logging.getLogger("spacy_qgen")

# Each default model's commit, so that a push upstream changes nobody's questions, and its size.
_PINS = {
    GENERATOR: ("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "990 MB"),
    READER: ("12b287c9df677e28b07f0a023850dba68c997dbf", "330 MB"),
    ENTAILMENT: ("b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7", "880 MB"),
    NER: ("dfa2838a127384aabb82ed7719e16dab84c42a2a", "260 MB"),
    SECOND_NER: ("d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc", "430 MB"),
    LANGUAGE_MODEL: ("607a30d783dfa663caf39e06633721c8d4cfcd7e", "550 MB"),
    EMBEDDER: ("e8c3b32edf5434bc2275fc9bab85f82640a19130", "440 MB"),
    ENCODER: ("e2da8e2f811d1448a5b465c236feacd80ffbac7b", "500 MB"),
    QA_MODEL: ("0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", "310 MB"),
    PRESETS["best"]: ("0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", "3.1 GB"),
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
    # A cache may hold only "main", and a mirror may too.
    revisions = (_PINS[name][0], "main") if name in _PINS else ("main",)
    for revision, weights in product(revisions, _WEIGHTS):
        with suppress(OSError, ValueError):
            if is_whole(folder := _snapshot(name, revision, weights, local=True), weights.replace("*", "")):
                return folder
    return _download(name, revisions)


def first_held(name: str, revisions: tuple[str, ...]) -> tuple[str, list[str]]:
    """The first of the revisions that the host has, and its files outside subfolders."""
    from huggingface_hub import errors, model_info

    try:
        info = model_info(name, revision=revisions[0], timeout=30)
    except errors.HfHubHTTPError as error:
        if error.response.status_code in (403, 404) and revisions[1:]:
            return first_held(name, revisions[1:])
        raise
    return revisions[0], [file.rfilename for file in info.siblings or () if "/" not in file.rfilename]


def _snapshot(name: str, revision: str, weights: str, local: bool) -> Path:
    from huggingface_hub import snapshot_download

    patterns = [*_SMALL_FILES, weights]
    return Path(
        snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=local
        )
    )


def _download(name: str, revisions: tuple[str, ...]) -> Path:
    from huggingface_hub import constants

    try:
        revision, files = first_held(name, revisions)
        weights = next((pattern for pattern in _WEIGHTS if fnmatch.filter(files, pattern)), None)
        if weights is not None:
            if revision != revisions[0]:
                logger.warning(f"The host lacks the tested revision of {name}, so its latest is used.")
            size = f" ({_PINS[name][1]})" if name in _PINS else ""
            logger.warning(
                f"Downloading {name}{size} from huggingface.co, once, into {constants.HF_HUB_CACHE}"
            )
            return _snapshot(name, revision, weights, local=False)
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


def check_tokenizer(folder: Path) -> None:
    """Without its files, `transformers` would make a tokenizer of a few special tokens."""
    if not has_tokenizer(folder):
        raise ValueError("its tokenizer's files are missing.")


def load_tokenizer(folder: Path, **options: Any) -> Any:
    from transformers import AutoTokenizer

    check_tokenizer(folder)
    return AutoTokenizer.from_pretrained(folder, **options)


def load_weights(model_class: Any, folder: Path, task: str) -> Any:
    """`from_pretrained`, but a checkpoint without the task's head is an error, not a random head."""
    model, info = model_class.from_pretrained(folder, output_loading_info=True)
    # PEGASUS computes its position vectors, so its checkpoints may leave them out.
    computed = ("embed_positions.weight",) if model.config.model_type == "pegasus" else ()
    if not all(key.endswith(computed) for key in info["missing_keys"]):
        raise ValueError(f"it was not trained for {task}.")
    return model
