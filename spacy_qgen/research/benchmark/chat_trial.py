"""Timing the chat writer on each runtime. All get the same pipeline, prompts and checks."""

import time
import timeit
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from ...corpus.order import Order
from ...corpus.worker import Worker
from ...models.chat import Prompt
from ...pipeline.component import component_of
from ...reading.document import Document
from .plain_chat import PlainChat
from .trial import BASELINE, OURS, Trial, apart, finished, questions_of, timed

PRECISIONS = ("float32", "bfloat16")
_GGUF = "llama.cpp"
_BATCH = 8  # as many prompts as the writer sends at a time
_GREETING = Prompt([{"role": "user", "content": "Hello."}], 1)


def chat_systems(has_baseline: bool, gguf: str | None) -> list[str]:
    return [OURS, *[BASELINE] * has_baseline, *[_GGUF] * bool(gguf)]


def run_chat_trial(
    system: str, order: Order, documents: Sequence[Document], gguf: str | None, precision: str | None
) -> Trial:
    if system == _GGUF:
        order = replace(order, settings={**order.settings, "model": gguf})
    if system == BASELINE:
        precision = precision or apart(_fastest_precision, str(order.settings["device"]))
        trial = Trial(f"{system}, {precision}", _BATCH)
        return apart(_measure, trial, order, documents, precision, time.time())
    apart(_measure, Trial(system), order, [], None, 0.0)  # downloads and converts, off the clock
    return apart(_measure, Trial(system), order, documents, None, time.time())


def _measure(
    trial: Trial, order: Order, documents: Sequence[Document], precision: str | None, launched: float
) -> Trial:
    worker = Worker(order)
    conversation: Any = component_of(worker.nlp).conversation
    if precision:
        conversation.model = PlainChat(
            conversation.model.name, str(order.settings["device"]), precision, _BATCH
        )
    conversation.reply([_GREETING])  # loads the model, and leaves the real prompts' prefixes on the clock
    trial.start_up = time.time() - launched
    conversation.reply = timed(conversation.reply, trial)
    return finished(trial, partial(questions_of, worker, documents))


def _fastest_precision(device: str) -> str:
    """On the products that one prompt needs: 500 tokens read at once, and 20 written in a batch."""

    def seconds(precision: str) -> float:
        options: dict[str, Any] = {"dtype": getattr(torch, precision), "device": device}
        layer = torch.nn.Linear(2048, 8192, **options)

        def each(rows: int) -> float:
            tokens = torch.randn(rows, 2048, **options)
            return min(timeit.repeat(lambda: layer(tokens)[0, 0].item(), number=1, repeat=3))

        return each(500) + 20 * each(_BATCH) / _BATCH

    with torch.inference_mode():
        return min(PRECISIONS, key=seconds)
