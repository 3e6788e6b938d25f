"""Names from a token classification model on the Hugging Face Hub."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..question import Entity
from .hub import find_checkpoint, load_tokenizer, load_weights, loading, quiet
from .process import PerProcess, resolve_device

_SPACY_LABELS = {"PER": "PERSON"}
_BATCH = 16
_STRIDE = 64  # a long text is read in windows that overlap by this many tokens


def _entity(text: str, group: dict[str, Any]) -> Entity:
    start, end, label = int(group["start"]), int(group["end"]), group["entity_group"]
    return Entity(text[start:end], _SPACY_LABELS.get(label, label), start, end)


class NameFinder:
    def __init__(self, name: str) -> None:
        self.name = self._source = name
        self._tagger = PerProcess(self._load)

    def find(self, text: str, device: str) -> Iterator[Entity]:
        if text.strip():
            yield from self.find_all([text], device)[0]

    def find_all(self, texts: Sequence[str], device: str) -> list[list[Entity]]:
        """Short texts are run together. A long one's windows are not, which would only take more memory."""
        if not texts:
            return []
        tagger = self._tagger.get(resolve_device(device))
        with quiet():
            found = tagger(list(texts), batch_size=min(len(texts), _BATCH))
        return [[_entity(text, group) for group in groups] for text, groups in zip(texts, found, strict=True)]

    def to_disk(self, path: Path) -> None:
        with quiet():
            self._tagger.get("cpu").save_pretrained(path)

    def from_disk(self, path: Path) -> None:
        self._source = str(path)
        self._tagger = PerProcess(self._load)

    def _load(self, device: str) -> Any:
        from transformers import AutoModelForTokenClassification, pipeline

        folder = find_checkpoint(self._source)
        with loading(self.name):
            return pipeline(
                "token-classification",
                model=load_weights(AutoModelForTokenClassification, folder, "named entities"),
                tokenizer=load_tokenizer(folder),
                aggregation_strategy="first",
                stride=_STRIDE,
                device=device,
            )
