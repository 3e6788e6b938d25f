"""What a checkpoint's folder holds: whether it is whole, and what tells it from any other."""

import hashlib
import json
import re
from pathlib import Path

_VOCABULARIES = ("tokenizer.json", "*.model", "*.spm", "vocab.txt", "merges.txt")
_HUB_FOLDER = re.compile(r"models--[^/]+/snapshots/[0-9a-f]{40}")


def is_whole(folder: Path, weights: str) -> bool:
    """Another program may have fetched only some of the files. `weights` is their unsharded file's name."""
    index = folder / f"{weights}.index.json"
    shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [weights]
    has_weights = (folder / weights).exists() or all((folder / file).exists() for file in set(shards))
    return has_weights and (folder / "config.json").exists() and has_tokenizer(folder)


def has_tokenizer(folder: Path) -> bool:
    if any(file.exists() for pattern in _VOCABULARIES for file in folder.glob(pattern)):
        return True
    if not (config := folder / "tokenizer_config.json").exists():
        return False
    from transformers.models.auto.tokenization_auto import tokenizer_class_from_name

    # ByT5's needs no file, and a few have files of other names.
    kind = tokenizer_class_from_name(json.loads(config.read_bytes()).get("tokenizer_class") or "")
    return kind is not None and all((folder / file).exists() for file in kind.vocab_files_names.values())


def fingerprint(folder: Path, layout: int) -> str:
    """Changes when a checkpoint is trained further in place, without reading its weights.

    It names folders in users' caches, so what goes into it must stay as it is.
    """
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in _model_files(folder)]
    return _digest(layout, str(folder), sorted(files))


def portable_fingerprint(folder: Path, layout: int) -> str:
    """Survives a copy of the Hub's cache, where the commit says what the path and times say elsewhere."""
    if not _HUB_FOLDER.fullmatch(commit := "/".join(folder.parts[-3:])):
        return fingerprint(folder, layout)
    return _digest(layout, commit, sorted((file.name, file.stat().st_size) for file in _model_files(folder)))


def _model_files(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if file.suffix in (".json", ".safetensors", ".bin", ".model")]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
