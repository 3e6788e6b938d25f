"""CTranslate2's converter, for a generator: it merges an adapter, and keeps the tokenizer and the traits."""

from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter

from ..hub import load_tokenizer
from .adapter import merge
from .generator import Traits


class Seq2SeqConverter(TransformersConverter):
    adapter: Path | None = None

    def load_model(self, *args: Any, **kwargs: Any) -> Any:
        model = super().load_model(*args, **kwargs)
        if self.adapter:
            merge(model, self.adapter)
        # The converter reads two keys that only old checkpoints have. The architecture fixes their values.
        if model.config.model_type in ("bart", "pegasus"):
            model.config.normalize_before = model.config.model_type == "pegasus"
            model.config.normalize_embedding = model.config.model_type == "bart"
        self.traits = Traits.of(model)
        return model

    def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
        self.tokenizer = load_tokenizer(Path(self._model_name_or_path))
        return self.tokenizer
