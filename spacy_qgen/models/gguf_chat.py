"""A GGUF file through llama.cpp, whose server runs inside this process."""

import mmap
import re
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ..errors import QGenError, first_line
from .chat import Prompt, Reply
from .chat_template import MAX_CONTEXT, defuse, undated
from .process import is_worker

_SLOTS = 4  # replies that a GPU writes together
_CACHE_MIB = 512  # for prefixes that no slot holds
# The usual shapes of control tokens. llama.cpp does not tell which ones a file has.
_MARKERS = re.compile(
    r"<[|｜][^\s<>]*>|<[^\s<>]*\|>|</?(?:s|bos|eos|think|[a-z]+_[a-z_]+)>|\[/?(?:INST|[A-Z]+_[A-Z_]+)\]"
)


class GgufChat:
    def __init__(self, name: str, device: str) -> None:
        self.name = name
        path = Path(name).expanduser()
        if not path.is_file():
            raise QGenError(f"There is no model file {name!r}.")
        try:
            self._server = _start(path, device)
        except ImportError as error:
            raise QGenError("A GGUF file needs llama.cpp: install the extra gguf, or xllamacpp") from error
        except QGenError:
            raise
        except Exception as error:
            raise QGenError(f"Cannot load the model {name!r}: {first_line(error)}") from error

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        pool = ThreadPoolExecutor(_SLOTS)
        try:
            return list(pool.map(self._reply, prompts))
        finally:
            pool.shutdown(cancel_futures=True)

    def _reply(self, prompt: Prompt) -> Reply:
        answer = self._server.handle_chat_completions(
            {
                "messages": defuse(prompt.messages, _MARKERS),
                "max_tokens": prompt.max_tokens,
                "temperature": 0,
                "logprobs": True,
                "top_logprobs": 1,
                "chat_template_kwargs": {"enable_thinking": False},
            }
        )
        if "choices" not in answer:
            error = answer.get("error", answer)
            if "context" in str(error.get("message")).lower():  # it has no room for this prompt
                return Reply("")
            raise RuntimeError(error.get("message"))
        choice, usage = answer["choices"][0], answer["usage"]
        text = choice["message"]["content"] or ""
        scores = (choice.get("logprobs") or {}).get("content") or ()
        tokens = tuple((score["token"], score["logprob"]) for score in scores if score["token"])
        spelled = "".join(piece for piece, _ in tokens)
        text, tokens = (spelled, tokens) if spelled.strip() == text.strip() else (text, ())
        is_cut = choice["finish_reason"] == "length"
        return Reply(text, is_cut, tokens, usage["prompt_tokens"], usage["completion_tokens"])


def _start(path: Path, device: str) -> Any:
    template = undated(_template(path))
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.chat_template = template
    gpus = [gpu["name"] for gpu in xllamacpp.get_device_info() if "GPU" in gpu["type"].name]
    # Each slot reads the prefix for itself, which on a CPU costs more than writing together saves.
    params.n_parallel = _SLOTS if gpus and device != "cpu" else 1
    params.n_ctx, params.kv_unified = MAX_CONTEXT, True
    params.cache_ram_mib = _CACHE_MIB
    params.verbosity = -1
    if is_worker():
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapped, it would be held twice
    if device == "cpu":
        params.n_gpu_layers, params.no_op_offload = 0, True
    elif device != "auto":
        params.main_gpu = int(device.partition(":")[2] or 0)
        if params.main_gpu >= sum(gpu.startswith("CUDA") for gpu in gpus):
            raise QGenError(
                f"The device {device!r} is not available: this xllamacpp wheel sees no such GPU. "
                "Use the device auto."
            )
        params.split_mode = xllamacpp.llama_split_mode.LLAMA_SPLIT_MODE_NONE
    # The server always listens, though we call it directly. Nobody else is told the key.
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [secrets.token_urlsafe(32)]
    params.cors_origins, params.cors_origins_explicit, params.cors_credentials = "", True, False
    params.ui = params.endpoint_slots = False
    return xllamacpp.Server(params)


def _template(path: Path) -> str:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ValueError("it is not a GGUF file. For other weights, give their folder.")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            key = b"tokenizer.chat_template\x08\0\0\0"  # with the type of a string, whose length follows
            if (start := content.find(key, 0, 2**26)) < 0:
                raise ValueError("it has no chat template. Choose an instruction-tuned model.")
            content.seek(start + len(key))
            return content.read(int.from_bytes(content.read(8), "little")).decode()
