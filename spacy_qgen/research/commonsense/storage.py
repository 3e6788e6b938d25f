"""The generator's folder in a saved pipeline: the trained weights, the ConceptNet index, and a manifest."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import safetensors.torch

from ...errors import QGenError, first_line
from .design import Design
from .network import Network

FORMAT = 1
_MANIFEST = "commonsense.json"
_WEIGHTS = "weights.safetensors"
_INDEX = "conceptnet.sqlite"
_BASES = ("encoder", "decoder", "comet", "strong_reader")


def save(path: Path, design: Design, network: Network) -> None:
    weights = {
        name: tensor.to("cpu", copy=True).contiguous() for name, tensor in network.state_dict().items()
    }
    safetensors.torch.save_file(weights, path / _WEIGHTS)
    if design.has_graph and design.conceptnet:
        shutil.copyfile(Path(design.conceptnet).expanduser(), path / _INDEX)
    bases = {role: name for role in _BASES if (name := getattr(design, role))}
    manifest = {"format": FORMAT, "bases": {role: _from_anywhere(name) for role, name in bases.items()}}
    (path / _MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def read_design(path: Path, design: Design) -> Design:
    """The config's design, with the saved index, and with the folders that its relative names stood for."""
    try:
        manifest = json.loads((path / _MANIFEST).read_text(encoding="utf-8"))
        bases = dict(manifest["bases"]) if manifest["format"] <= FORMAT else None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise QGenError(f"The saved generator {path} is damaged: cannot read its {_MANIFEST}.") from error
    if bases is None:
        raise QGenError(f"{path} has format {manifest['format']}: upgrade spacy-qgen to load it.")
    changes: dict[str, Any] = {
        role: saved
        for role, saved in bases.items()
        if (name := getattr(design, role)) and Path(saved).is_dir() and _may_mean(name, Path(saved))
    }
    if design.conceptnet and (path / _INDEX).exists():
        changes["conceptnet"] = str(path / _INDEX)
    return replace(design, **changes)


def load_weights(network: Network, path: Path) -> None:
    try:
        saved = safetensors.torch.load_file(path / _WEIGHTS)
    except (OSError, safetensors.SafetensorError) as error:
        raise QGenError(f"The saved generator {path} is damaged: {first_line(error)}") from error
    try:
        network.restore(saved)
    except RuntimeError as error:
        raise QGenError(
            f"The weights in {path} do not fit the config: keep its models, switches and sizes as trained."
        ) from error


def _from_anywhere(name: str) -> str:
    return os.path.abspath(name) if Path(name).is_dir() else name


def _may_mean(name: str, folder: Path) -> bool:
    """Whether `name` led to the folder from where training ran, and leads nowhere from here."""
    parts = tuple(part for part in Path(os.path.normpath(name)).parts if part != "..")
    return not Path(name).is_dir() and folder.parts[-len(parts) :] == parts
