"""Devices, and models that belong to one process."""

import ctypes
import os
import re
import sys
import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..errors import QGenError

T = TypeVar("T")
_FIRST_PROCESS = os.getpid()


def check_device(device: str) -> None:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise QGenError(f"Unknown device {device!r}: choose cpu, cuda, cuda:N or auto.")


def resolve_device(device: str) -> str:
    """ "cpu" or "cuda:N". Asked only when a model runs, so that a pipeline loads on any machine."""
    import torch

    check_device(device)
    if device == "cpu" or (device == "auto" and not torch.cuda.is_available()):
        return "cpu"
    index = int(device.partition(":")[2] or 0)
    if index >= torch.cuda.device_count():
        raise QGenError(
            f"The device {device!r} is not available: PyTorch sees no such GPU. Use the device cpu."
        )
    return f"cuda:{index}"


def cpu_threads() -> int:
    import torch

    return torch.get_num_threads()


class PerProcess(Generic[T]):
    """Builds a model on first use, once in each process and for each device.

    A CTranslate2 model can be neither pickled nor used after a fork. A forked child must not even free its
    parent's: that hangs or crashes on threads which the child does not have. A model must not refer to its
    owner, or neither is ever freed.
    """

    def __init__(self, build: Callable[[str], T]) -> None:
        self._build = build
        self._built: dict[tuple[int, str], T] = {}

    def get(self, device: str) -> T:
        key = (os.getpid(), device)
        if key not in self._built:
            if key[0] != _FIRST_PROCESS and (torch := sys.modules.get("torch")):
                torch.set_num_threads(1)  # OpenMP's threads do not survive a fork, and waiting for them hangs
            self._built[key] = self._build(device)
            weakref.finalize(self, _keep_if_inherited, key[0], self._built[key])
        return self._built[key]

    def __getstate__(self) -> dict[str, Any]:
        return {"_build": self._build, "_built": {}}


def _keep_if_inherited(builder: int, model: object) -> None:
    """A child may drop a pipeline, collect one that its parent had dropped, or simply exit."""
    if builder != os.getpid():
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(model))  # a list of them would be cleared at exit
