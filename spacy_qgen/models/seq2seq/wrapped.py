"""The trainable engine: the PyTorch model inside a Thinc model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.util import minibatch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v2, torch2xp, xp2torch
from thinc.types import Floats3d, Ints2d

from ..hub import find_checkpoint, load_tokenizer, load_weights, loading, quiet
from ..process import PerProcess, one_at_a_time, resolve_device
from .generator import MAX_DRAFT_TOKENS, Traits

Batch = tuple[Ints2d, Ints2d]  # padded ids of the prompts and of the questions
_CPU_BATCH = 4
_GPU_BATCH = 32


def build_model(name: str) -> Model[Batch, Floats3d]:
    """A model from (prompt ids, question ids) to the questions' logits. `initialize()` loads the weights."""
    return lazy_model("seq2seq", name, _wrap)


def lazy_model(kind: str, name: str, wrap: Callable[[Any], Model[Any, Any]]) -> Model[Batch, Any]:
    """A model whose one layer is made on first use, since a factory must not download."""
    return Model(kind, _forward, init=_init, attrs={"name": name, "source": name, "wrap": wrap})


def module_of(model: Model[Batch, Any]) -> Any:
    """The `transformers` model inside."""
    _init(model)
    module = model.layers[0].shims[0]._model
    return getattr(module, "seq2seq", module)


def _wrap(module: Any) -> Model[Any, Any]:
    return PyTorchWrapper_v2(module, convert_inputs=_to_torch, convert_outputs=_from_torch)


def _init(model: Model[Batch, Floats3d], X: Batch | None = None, Y: Floats3d | None = None) -> None:
    if model.layers:  # initializing again must not undo training
        return
    from transformers import AutoModelForSeq2SeqLM

    folder = find_checkpoint(model.attrs["source"])
    with loading(model.attrs["name"]):
        module = load_weights(AutoModelForSeq2SeqLM, folder, "generation").float()
    model.layers.append(model.attrs["wrap"](module))


def _forward(
    model: Model[Batch, Floats3d], batch: Batch, is_train: bool
) -> tuple[Floats3d, Callable[..., Any]]:
    _init(model)
    return model.layers[0](batch, is_train)


def _to_torch(layer: Model[Any, Any], batch: Batch, is_train: bool) -> tuple[ArgsKwargs, Callable[..., Any]]:
    module = layer.shims[0]._model
    prompts, questions = (xp2torch(ids, device=module.device).long() for ids in batch)
    inputs = {
        "input_ids": prompts,
        "attention_mask": prompts != module.config.pad_token_id,
        "labels": questions,  # the model shifts them into the decoder's input
    }
    return ArgsKwargs((), inputs), lambda gradients: ()


def _from_torch(
    layer: Model[Any, Any], both: tuple[Batch, Any], is_train: bool
) -> tuple[Any, Callable[..., Any]]:
    logits = both[1].logits

    def backward(gradient: Floats3d) -> ArgsKwargs:
        return ArgsKwargs((logits,), {"grad_tensors": xp2torch(gradient, device=logits.device)})

    return torch2xp(logits, ops=layer.ops), backward


class ThincEngine:
    layout = "transformers"

    def __init__(self, model: Model[Batch, Floats3d]) -> None:
        self.model = model
        self.name: str = model.attrs["name"]
        self._tokenizer: Any = None
        self._ready = PerProcess(self._module)

    def describe(self) -> tuple[Any, Traits]:
        module = self._ready.get("cpu")
        if self._tokenizer is None:
            with one_at_a_time(), loading(self.name):
                if self._tokenizer is None:
                    self._tokenizer = load_tokenizer(find_checkpoint(self.model.attrs["source"]))
        return self._tokenizer, Traits.of(module)

    def search(
        self, prompts: Sequence[list[int]], prefix: list[int], beams: int, device: str
    ) -> list[list[tuple[list[int], float]]]:
        device = resolve_device(device)
        tokenizer, _ = self.describe()
        module = self._ready.get(device).to(device).eval()
        start = [module.generation_config.decoder_start_token_id, *prefix]
        results = []
        for batch in minibatch(prompts, _CPU_BATCH if device == "cpu" else _GPU_BATCH):
            with quiet():
                output = module.generate(
                    **tokenizer.pad({"input_ids": batch}, return_tensors="pt").to(device),
                    decoder_input_ids=torch.tensor([start] * len(batch), device=device),
                    num_beams=beams,
                    num_return_sequences=beams,
                    max_new_tokens=MAX_DRAFT_TOKENS,
                    # As CTranslate2 searches, whatever a summarizer's own generation config says.
                    min_length=0,
                    length_penalty=1.0,
                    no_repeat_ngram_size=0,
                    do_sample=False,
                    output_scores=True,
                    return_dict_in_generate=True,
                )
            found = list(zip(output.sequences.tolist(), output.sequences_scores.tolist(), strict=True))
            results += [found[place : place + beams] for place in range(0, len(found), beams)]
        return results

    def to_disk(self, path: Path) -> None:
        # Not the shim's state dict: loading that ties Flan-T5's output layer to its embeddings.
        with quiet():
            self.describe()[0].save_pretrained(path)
            self._ready.get("cpu").save_pretrained(path)

    def from_disk(self, path: Path) -> None:
        self.model.attrs["source"] = str(path)
        self.model.layers.clear()
        self._tokenizer = None
        self._ready = PerProcess(self._module)

    def _module(self, device: str) -> Any:
        return module_of(self.model)
