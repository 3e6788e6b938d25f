"""The entailment model, which says whether a statement follows from a passage or contradicts it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from ..errors import QGenError, first_line
from .hub import find_checkpoint, load_tokenizer, load_weights, loading, logger
from .process import PerProcess, resolve_device

if TYPE_CHECKING:
    import torch

# From the tokens of one pair, as a batch of one, to the logit of each label and each token's last state.
_Output = tuple["torch.Tensor", "torch.Tensor"]
_Engine = Callable[[Mapping[str, "torch.Tensor"]], _Output]
_Result = TypeVar("_Result")
_MAX_TOKENS = 512
_GPU_ROOM = 5 * 10**8  # bytes beside the weights


class Stance(NamedTuple):
    """Two probabilities. The rest is the chance that the premise leaves the matter open."""

    entails: float
    contradicts: float


class Entailment:
    """`name` is a Hub name or a checkpoint's folder. Nothing is loaded until the first pair is judged."""

    def __init__(self, name: str, device: str = "auto") -> None:
        self.name = name
        self._device = device
        self._runtime = PerProcess(partial(_load, name))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Stance]:
        """Each pair is a premise and a hypothesis. It is read alone, so no other pair changes its result."""
        return self._each(_Runtime.judge, pairs)

    def read(self, triples: Sequence[tuple[str, str, str]]) -> list[np.ndarray]:
        """For a premise, a question and its answer: the mean state of the question, then the answer's."""
        return self._each(_Runtime.read, triples)

    def _each(self, method: Callable[..., _Result], inputs: Sequence[tuple[str, ...]]) -> list[_Result]:
        if not inputs:
            return []
        runtime = self._runtime.get(self._device)
        try:
            return [method(runtime, *texts) for texts in inputs]
        except Exception as error:  # such as a lack of memory, for which each engine has its own class
            raise QGenError(f"The model {self.name!r} failed: {first_line(error)}") from error


class _Runtime:
    def __init__(self, name: str, folder: Path, device: str) -> None:
        from transformers import AutoConfig

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self._labels = _labels(config.id2label)
        self._tokenizer = _tokenizer(folder)
        self._engine = _engine(name, folder, config, device)

    def judge(self, premise: str, hypothesis: str) -> Stance:
        logits, _ = self._run(premise, hypothesis)
        return Stance(*logits.softmax(0)[self._labels].tolist())

    def read(self, premise: str, question: str, answer: str) -> np.ndarray:
        parts = [question, f"{answer.rstrip('.')}."]
        states = self._run(premise, " ".join(parts))[1].cpu().numpy()
        asked, answered = map(len, self._tokenizer(parts, add_special_tokens=False)["input_ids"])
        cut = max(len(states) - answered - 1, 1)  # the closing marker goes with the answer
        return np.concatenate([states[max(cut - asked, 0) : cut].mean(0), states[cut:].mean(0)])

    def _run(self, premise: str, hypothesis: str) -> _Output:
        limit = min(_MAX_TOKENS, self._tokenizer.model_max_length)
        # In lists, since an empty hypothesis would otherwise be taken for none. The longer text is cut.
        tokens = self._tokenizer(
            [premise], [hypothesis], truncation="longest_first", max_length=limit, return_tensors="pt"
        )
        return self._engine(tokens)


def _load(name: str, device: str) -> _Runtime:
    resolve_device(device)  # a wrong one is refused before the download
    folder = find_checkpoint(name)
    with loading(name):
        return _Runtime(name, folder, device)


def _labels(names: Mapping[int, str]) -> list[int]:
    """The places of entailment and of contradiction among the logits."""
    places = [
        [place for place, name in names.items() if name.lower().startswith(stem)]
        for stem in ("entail", "contradict")
    ]
    if any(len(found) != 1 for found in places):
        held = ", ".join(list(names.values())[:5]) + (", ..." if len(names) > 5 else "")
        raise ValueError(f"it needs the labels entailment and contradiction, but has {held}.")
    return [found[0] for found in places]


def _tokenizer(folder: Path) -> Any:
    """One that reads "[SEP]" in a document as text."""
    from tokenizers import Regex, pre_tokenizers

    tokenizer = load_tokenizer(folder, split_special_tokens=True, trust_remote_code=False)
    # That option is not enough where the vocabulary has the markers as pieces too, as DeBERTa's has.
    core = getattr(tokenizer, "backend_tokenizer", None)
    starts = [f"{re.escape(each[0])}(?={re.escape(each[1:])})" for each in tokenizer.all_special_tokens]
    if core and core.pre_tokenizer and starts:
        split = pre_tokenizers.Split(Regex("|".join(starts)), "merged_with_previous")
        core.pre_tokenizer = pre_tokenizers.Sequence([core.pre_tokenizer, split])
    return tokenizer


def _engine(name: str, folder: Path, config: Any, device: str) -> _Engine:
    import torch
    from transformers import AutoModelForSequenceClassification

    from .onnx_deberta import OnnxDeberta, can_convert

    load = partial(load_weights, AutoModelForSequenceClassification, folder, "entailment")
    if (place := resolve_device(device)) != "cpu":
        model = load()
        needed = 4 * model.num_parameters() + _GPU_ROOM
        if device != "auto" or torch.cuda.mem_get_info(place)[0] >= needed:
            return partial(_run_in_pytorch, model.to(place).float())
        logger.warning(f"{name} needs {needed / 1e9:.1f} GB of free GPU memory, so it runs on the CPU.")
    if can_convert(config):
        try:
            return OnnxDeberta(name, folder, load)
        except OSError as error:  # the cache is read-only or full
            logger.warning(f"{name} is slower, since it cannot be converted to int8: {first_line(error)}")
    return partial(_run_in_pytorch, load().float())


def _run_in_pytorch(model: Any, tokens: Mapping[str, "torch.Tensor"]) -> _Output:
    import torch

    with torch.inference_mode():
        inputs = {name: value.to(model.device) for name, value in tokens.items()}
        output = model(**inputs, output_hidden_states=True)
        return output.logits[0], (output.get("hidden_states") or output.decoder_hidden_states)[-1][0]
