"""The chat model as one would first write it: batched `generate`, with no quantization or prefix cache."""

from ...models.chat_download import find_chat_checkpoint
from ...models.hub import loading
from ...models.process import resolve_device
from ...models.torch_chat import TorchChat


class PlainChat(TorchChat):
    """Loads at once. `dtype` is a name, such as "bfloat16" or "float32"."""

    def __init__(self, name: str, device: str = "cpu", dtype: str = "float32", batch_size: int = 8) -> None:
        with loading(name):
            super().__init__(name, find_chat_checkpoint(name), resolve_device(device), dtype, batch_size)
