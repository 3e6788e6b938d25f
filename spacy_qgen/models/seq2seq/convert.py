"""Converting a checkpoint to CTranslate2 int8, once, into the user's cache."""

import json
import zlib
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoConfig

from ..hub import find_checkpoint, load_tokenizer, loading
from ..int8 import conversion_folder, convert_once
from .adapter import merge
from .generator import Traits

TRAITS_FILE = "traits.json"
TOKENIZER_FOLDER = "tokenizer"
_LAYOUT = 1


class _Converter(TransformersConverter):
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


def converted(name: str, adapter: Path | None = None) -> Path:
    """The folder of the converted checkpoint, with the adapter merged in."""
    source = find_checkpoint(name)
    if (source / TRAITS_FILE).exists():
        return source
    with loading(name):
        folder = conversion_folder(source, zlib.crc32(adapter.read_bytes(), _LAYOUT) if adapter else _LAYOUT)
        if not folder.exists():
            if not AutoConfig.from_pretrained(source).is_encoder_decoder:
                raise ValueError("it is not a sequence-to-sequence model, such as T5, BART or PEGASUS.")
            convert_once(name, folder, partial(_convert, source, adapter))
    return folder


def _convert(source: Path, adapter: Path | None, folder: Path) -> None:
    converter = _Converter(str(source))
    converter.adapter = adapter
    converter.convert(str(folder), quantization="int8", force=True)
    converter.tokenizer.save_pretrained(folder / TOKENIZER_FOLDER)
    (folder / TRAITS_FILE).write_text(json.dumps(asdict(converter.traits)), encoding="utf-8")
