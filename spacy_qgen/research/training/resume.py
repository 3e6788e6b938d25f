"""Resuming a killed `spacy train`, which on its own starts again at step 0.

spaCy's loop is left to count, shuffle, schedule and pick the best checkpoint as it did before. Up to the
last checkpoint, the component skips the work and repeats what it reported then.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import torch
from spacy.language import Language

from ...errors import QGenError
from ...models.hub import logger
from .learner import Learner

FORMAT = 1
_KNOWLEDGE = ("conceptnet", "comet")  # settings of the model that name what a workflow makes anew
# Settings that format 1 did not have. At these values they leave the file's name as it was.
_LATER: dict[str, Any] = {
    **dict.fromkeys(
        ("writer", "endpoint", "strategy", "prompts", "transcript", "level", "total", "language")
    ),
    "checks": [],
    "topics": [],
}
_LATER_OF_MODEL = {
    "graph_text": False,
    "expression_prior": "question",
    "discriminator_pairs": 0,
    "validation": "posterior",
    "beams": 1,
}
Info = dict[str, Any]
Logger = Callable[[Language, IO[str], IO[str]], tuple[Callable[[Info | None], None], Callable[[], None]]]


@dataclass
class Replayed:
    """What the component reports for a step that an earlier run has taken."""

    loss: float = 0.0
    scores: dict[str, Any] = field(default_factory=dict)


class Checkpoints:
    """Hears of each step. Its file lies beside `model-last`, which it learns of at the first evaluation."""

    def __init__(self, nlp: Language, name: str, learner: Learner, replay: Callable[[Replayed | None], None]):
        self._name = name
        self._learner = learner
        self._replay = replay
        self._file_name = f"resume-{_fingerprint(nlp, name)}.pt"
        self._step = -1
        self._history: dict[int, dict[str, Any]] = {}
        self._best: dict[str, torch.Tensor] | None = None
        self._saved: dict[str, Any] | None = None  # held while it is replayed

    def after_step(self, info: Info | None) -> None:
        self._step += 1
        if self._saved is None and info and "output_path" in info:
            file = Path(info["output_path"]).with_name(self._file_name)
            if self._step:
                self._save(file, info)
            else:
                self._open(file)
        if self._saved is not None:
            self._set_up_next_step(self._saved)

    def _open(self, file: Path) -> None:
        if not file.exists():
            for other in file.parent.glob("resume-*.pt"):
                logger.warning(f"Starting anew: {other} is of a run with other settings or data.")
            return
        try:
            saved = torch.load(file, map_location="cpu", weights_only=True)
        except Exception as error:  # PyTorch raises several kinds for a damaged archive
            raise QGenError(f"{file} is damaged: delete it to train from the start.") from error
        if saved["format"] > FORMAT:
            raise QGenError(f"{file} has format {saved['format']}: upgrade spacy-qgen to resume from it.")
        logger.warning(f"Resuming after step {saved['step']}, from {file}")
        self._saved, self._history, self._best = saved, saved["history"], saved["best"]
        if self._best is not None:  # spaCy has cleared `model-best`, and will write it again on the way
            self._learner.weights().load_state_dict(self._best)

    def _set_up_next_step(self, saved: dict[str, Any]) -> None:
        if self._step == saved["step"]:
            torch.set_rng_state(saved["random"])
            if saved["cuda_random"] is not None:
                torch.cuda.set_rng_state(saved["cuda_random"], self._device())
            self._saved = None
            self._replay(None)
            return
        if self._step + 1 == saved["step"]:
            self._learner.weights().load_state_dict(saved["weights"])
            self._learner.optimizer().load_state_dict(saved["optimizer"])
        self._replay(Replayed(**self._history.get(self._step + 1, {})))

    def _save(self, file: Path, info: Info) -> None:
        scores = {key: value for key, value in info["other_scores"].items() if key.startswith("qgen_")}
        self._history[self._step] = {"loss": float(info["losses"][self._name]), "scores": scores}
        weights = self._learner.weights().state_dict()
        if info["score"] == max(info["checkpoints"])[0]:
            weights = self._best = {name: tensor.to("cpu", copy=True) for name, tensor in weights.items()}
        device = self._device()
        state = {
            "format": FORMAT,
            "step": self._step,
            "history": self._history,
            "weights": weights,
            "best": self._best,
            "optimizer": self._learner.optimizer().state_dict(),
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state(device) if device.type == "cuda" else None,
        }
        partial = file.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(file)

    def _device(self) -> torch.device:
        return next(self._learner.weights().parameters()).device


def _fingerprint(nlp: Language, name: str) -> str:
    """Of all that decides a run. Corpora and knowledge count by content, so that a project can be moved."""
    config = nlp.config.interpolate()
    corpora = {key: {**block, "path": _digest(block.get("path"))} for key, block in config["corpora"].items()}
    component = _without(config["components"][name], _LATER)
    component.pop("entailment", None)  # training does not use it
    model = _without(component["model"], _LATER_OF_MODEL)
    component["model"] = {**model, **{key: _digest(model[key]) for key in _KNOWLEDGE if key in model}}
    settings = [component, config["training"], corpora]
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


def _without(block: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in block.items() if (key, value) not in defaults.items()}


def _digest(name: str | None) -> str | None:
    """Of a file or a folder's files. Anything else, such as a checkpoint on the Hub, counts by its name."""
    if not name or not (path := Path(name).expanduser()).exists():
        return name
    if path.is_dir():
        return "".join(_digest(str(each)) or "" for each in sorted(path.iterdir()) if each.is_file())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
