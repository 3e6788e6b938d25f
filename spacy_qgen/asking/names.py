"""Names from a token classification model on the Hugging Face Hub."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..question import Entity
from ..runtime.checkpoints import find_checkpoint, load_weights, loading, quiet
from ..runtime.process import PerProcess, resolve_device

_SPACY_LABELS = {"PER": "PERSON"}
_STRIDE = 64  # a long text is read in windows that overlap by this many tokens


class NameFinder:
    def __init__(self, name: str) -> None:
        self.name = self._source = name
        self._tagger = PerProcess(self._load)

    def find(self, text: str, device: str) -> Iterator[Entity]:
        if not text.strip():
            return
        tagger = self._tagger.get(resolve_device(device))
        with quiet():
            groups = tagger(text)
        for group in groups:
            start, end, label = int(group["start"]), int(group["end"]), group["entity_group"]
            yield Entity(text[start:end], _SPACY_LABELS.get(label, label), start, end)

    def to_disk(self, path: Path) -> None:
        with quiet():
            self._tagger.get("cpu").save_pretrained(path)

    def from_disk(self, path: Path) -> None:
        self._source = str(path)
        self._tagger = PerProcess(self._load)

    def _load(self, device: str) -> Any:
        from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

        folder = find_checkpoint(self._source)
        with loading(self.name):
            return pipeline(
                "token-classification",
                model=load_weights(AutoModelForTokenClassification, folder, "named entities"),
                tokenizer=AutoTokenizer.from_pretrained(folder),
                aggregation_strategy="first",
                stride=_STRIDE,
                device=device,
            )
