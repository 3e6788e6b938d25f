"""Converting a checkpoint to CTranslate2 int8, once, into the user's cache."""

import json
import shutil
import tempfile
import zlib
from dataclasses import asdict
from functools import partial
from multiprocessing.util import Finalize
from pathlib import Path

from transformers import AutoConfig

from ..hub import find_checkpoint, loading, logger
from ..int8 import conversion_folder, convert_once

TRAITS_FILE = "traits.json"
TOKENIZER_FOLDER = "tokenizer"
_LAYOUT = 1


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
            try:
                convert_once(name, folder, partial(_convert, source, adapter))
            except OSError as error:
                if not adapter:
                    raise
                # A read-only cache may have been filled for the base model alone.
                logger.warning(
                    f"The model is converted for each run, since {folder} cannot be written: {error}"
                )
                folder = _temporary()
                _convert(source, adapter, folder)
    return folder


def _temporary() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="spacy-qgen-"))
    Finalize(None, shutil.rmtree, (folder, True), exitpriority=0)  # a forked worker skips `atexit`
    return folder


def _convert(source: Path, adapter: Path | None, folder: Path) -> None:
    from .converter import Seq2SeqConverter  # importing it takes seconds

    converter = Seq2SeqConverter(str(source))
    converter.adapter = adapter
    converter.convert(str(folder), quantization="int8", force=True)
    converter.tokenizer.save_pretrained(folder / TOKENIZER_FOLDER)
    (folder / TRAITS_FILE).write_text(json.dumps(asdict(converter.traits)), encoding="utf-8")
