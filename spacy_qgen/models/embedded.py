"""The chat model that runs inside this process, and the choice of its runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..errors import QGenError, first_line
from .chat import ChatModel, Prompt, Reply
from .chat_download import CHAT_MODEL, find_chat_checkpoint
from .hub import loading, logger
from .process import PerProcess, check_device, resolve_device

_GPU_ROOM = 2 * 10**9  # bytes beside the weights


def embedded_model(name: str = CHAT_MODEL, device: str = "auto") -> ChatModel:
    """`name` is a Hub name, a checkpoint's folder or a GGUF file. Nothing is loaded until the first reply."""
    return _Embedded(name, device)


class _Embedded:
    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._device = device
        self._runtime = PerProcess(partial(_load, name))

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        if not prompts:
            return []
        runtime = self._runtime.get(self._device)
        try:
            return runtime.reply(prompts)
        except QGenError:
            raise
        except Exception as error:  # such as a lack of memory, for which each runtime has its own class
            raise QGenError(f"The model {self.name!r} failed: {first_line(error)}") from error


def _load(name: str, device: str) -> ChatModel:
    check_device(device)
    if name.lower().endswith(".gguf") or Path(name).expanduser().is_file():
        from .gguf_chat import GgufChat

        return GgufChat(name, device)
    with loading(name):
        return _load_checkpoint(name, device)


def _load_checkpoint(name: str, device: str) -> ChatModel:
    import torch
    from transformers import AutoConfig

    from .onnx_chat import OnnxChat
    from .onnx_graph import can_convert
    from .torch_chat import TorchChat

    place = resolve_device(device)
    folder = find_chat_checkpoint(name)
    if place != "cpu":
        needed = sum(file.stat().st_size for file in folder.glob("model*.safetensors")) + _GPU_ROOM
        if device != "auto" or torch.cuda.mem_get_info(place)[0] >= needed:
            half = "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
            return TorchChat(name, folder, place, half, batch_size=16)
        logger.warning(f"{name} needs {needed / 1e9:.1f} GB of free GPU memory, so it runs on the CPU.")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if can_convert(config):
        return OnnxChat(name, folder, config)
    logger.warning(f"{name} has no int8 conversion and will be slow. A GGUF file of it would be faster.")
    return TorchChat(name, folder, "cpu", "auto", batch_size=8)
