"""A component's folder in a saved pipeline: a manifest, and a subfolder for each model."""

import json
from collections.abc import Mapping
from pathlib import Path

from spacy.language import Language
from spacy.util import load_config

from ..errors import QGenError
from ..models.conversation import Conversation
from ..models.endpoint import Endpoint
from ..models.folders import replacing
from ..models.function import UNNAMED
from ..models.hub import logger
from ..protocols import Saveable

FORMAT = 1
_MANIFEST = "manifest.json"


def _identity(part: Saveable) -> dict[str, str]:
    return {"name": part.name, "layout": getattr(part, "layout", "")}


def save_parts(path: Path, parts: Mapping[str, object]) -> None:
    saveable = {role: part for role, part in parts.items() if isinstance(part, Saveable)}
    # Written aside first: the models may be reading from this very folder.
    with replacing(path) as partial:
        for role, part in saveable.items():
            (partial / role).mkdir()
            part.to_disk(partial / role)
        manifest = {"format": FORMAT, "parts": {role: _identity(part) for role, part in saveable.items()}}
        (partial / _MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def load_parts(path: Path, parts: Mapping[str, object]) -> None:
    try:
        manifest = json.loads((path / _MANIFEST).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise QGenError(f"The saved component {path} is damaged: cannot read its {_MANIFEST}.") from error
    if manifest["format"] > FORMAT:
        raise QGenError(
            f"The saved component {path} has format {manifest['format']}: upgrade spacy-qgen to load it."
        )
    for role, part in parts.items():
        # Where the config was overridden with another model, the saved files are not that model's.
        # A template makes the untuned model the generator.
        for saved in (role, "untuned") if role == "generator" else (role,):
            if isinstance(part, Saveable) and manifest["parts"].get(saved) == _identity(part):
                part.from_disk((path / saved).resolve())


def is_named_by_caller(setting: str, value: str, config: Path, component: str) -> bool:
    """For a pipeline that is loaded from disk: only if its own config plainly says something else."""
    try:
        saved = load_config(config, interpolate=False)["components"][component].get(setting)
    except Exception:  # whatever keeps the file from being read, nothing shows that the caller chose
        return False
    return saved is None or (isinstance(saved, str) and "$" not in saved and saved != value)


def check_named(nlp: Language, name: str) -> None:
    if UNNAMED in str(nlp.config.interpolate()["components"][name]["model"]):
        raise QGenError(
            "A pipeline cannot be saved with a bare function as its model. Register the function under "
            'a name, and give model={"@misc": name}.'
        )


def announce_saved(nlp: Language, name: str, path: Path, conversation: Conversation) -> None:
    """A saved pipeline must not send or write the user's text anywhere unannounced."""
    own, saved = nlp.config.interpolate()["components"][name], path.parent / "config.cfg"
    if isinstance(conversation.model, Endpoint):
        conversation.model.is_trusted = is_named_by_caller("endpoint", own["endpoint"], saved, name)
    if (file := own["transcript"]) and not is_named_by_caller("transcript", file, saved, name):
        logger.warning(f"This saved pipeline writes your text to {file}")
