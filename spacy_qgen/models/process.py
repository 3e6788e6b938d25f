"""Devices, and models that belong to one process."""

import ctypes
import os
import re
import threading
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from multiprocessing.context import get_spawning_popen
from typing import Any, Generic, TypeVar

from ..errors import QGenError

T = TypeVar("T")
_main_process = os.getpid()  # in a worker, that of the program which started it
_LOCKS: dict[int, AbstractContextManager[object]] = {}  # by process, since a fork may copy one that is held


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


def is_worker() -> bool:
    """Whether this process was forked, or was started with a pipeline, as `nlp.pipe` starts its workers.

    A process that loads its own pipeline is no worker, whoever spawned it.
    """
    return os.getpid() != _main_process


def one_at_a_time() -> AbstractContextManager[object]:
    """The lock for loading. All models share it, since `transformers` patches PyTorch while it loads one."""
    return _LOCKS.setdefault(os.getpid(), threading.RLock())


class PerProcess(Generic[T]):
    """Builds a model on first use, once in each process and for each device, however many threads ask.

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
            with one_at_a_time():
                if key not in self._built:
                    self._add(key)
        return self._built[key]

    def _add(self, key: tuple[int, str]) -> None:
        if is_worker():
            import torch

            # Workers share the cores. And OpenMP's threads do not survive a fork: waiting for them hangs.
            torch.set_num_threads(1)
        self._built[key] = self._build(key[1])
        weakref.finalize(self, _keep_if_inherited, key[0], self._built[key])

    def __getstate__(self) -> dict[str, Any]:
        is_for_new_process = get_spawning_popen() is not None
        return {"build": self._build, "parent": os.getpid() if is_for_new_process else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        global _main_process
        self._build, self._built = state["build"], {}
        _main_process = state["parent"] or _main_process


def _keep_if_inherited(builder: int, model: object) -> None:
    """A child may drop a pipeline, collect one that its parent had dropped, or simply exit."""
    if builder != os.getpid():
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(model))  # a list of them would be cleared at exit
