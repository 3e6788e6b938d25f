"""Converting a checkpoint to CTranslate2 int8, once, into the user's cache."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoConfig

from ..hub import find_checkpoint, load_tokenizer, loading
from ..int8 import conversion_folder, convert_once
from .generator import Traits

TRAITS_FILE = "traits.json"
TOKENIZER_FOLDER = "tokenizer"
_LAYOUT = 1


class _Converter(TransformersConverter):
    def load_model(self, *args: Any, **kwargs: Any) -> Any:
        model = super().load_model(*args, **kwargs)
        # The converter reads two keys that only old checkpoints have. The architecture fixes their values.
        if model.config.model_type in ("bart", "pegasus"):
            model.config.normalize_before = model.config.model_type == "pegasus"
            model.config.normalize_embedding = model.config.model_type == "bart"
        self.traits = Traits.of(model)
        return model

    def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
        self.tokenizer = load_tokenizer(Path(self._model_name_or_path))
        return self.tokenizer


def converted(name: str) -> Path:
    """The folder of the converted checkpoint."""
    source = find_checkpoint(name)
    if (source / TRAITS_FILE).exists():
        return source
    with loading(name):
        folder = conversion_folder(source, _LAYOUT)
        if not folder.exists():
            if not AutoConfig.from_pretrained(source).is_encoder_decoder:
                raise ValueError("it is not a sequence-to-sequence model, such as T5, BART or PEGASUS.")
            convert_once(name, folder, partial(_convert, source))
    return folder


def _convert(source: Path, folder: Path) -> None:
    converter = _Converter(str(source))
    converter.convert(str(folder), quantization="int8", force=True)
    converter.tokenizer.save_pretrained(folder / TOKENIZER_FOLDER)
    (folder / TRAITS_FILE).write_text(json.dumps(asdict(converter.traits)), encoding="utf-8")
