"""The seq2seq generator that can be trained."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.util import minibatch
from thinc.api import Model, Optimizer

from ...delex.strategies import get_strategy
from ...errors import QGenError
from ...models.hub import logger, quiet
from ...models.process import check_device, resolve_device
from ...models.seq2seq.ct2 import CTranslate2Engine
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS, Seq2Seq
from ...models.seq2seq.loss import set_dropout
from ...models.seq2seq.recipe import Recipe
from ...models.seq2seq.spacing import add_placeholders
from ...models.seq2seq.wrapped import Batch, ThincEngine, module_of
from ...protocols import Draft, Request
from .lessons import lesson, placeholders
from .optimizer import make_adam, step
from .pairs import Pair
from .rare_words import rare_words

_DEV_BATCH = 8


class TrainableSeq2Seq(Seq2Seq):
    """Decodes with PyTorch while its weights change, and with CTranslate2 once they are loaded from disk."""

    def __init__(
        self,
        model: Model[Any, Any],
        strategy: str,
        takes_answer: bool,
        template: str | None,
        language: str | None,
        device: str,
        seed: int,
    ) -> None:
        check_device(device)
        if model.name != "seq2seq_loss":
            raise QGenError(
                "spacy-qgen.TrainableSeq2Seq.v1 needs the architecture spacy-qgen.Seq2SeqLoss.v1."
            )
        self.model = model
        self._thinc = ThincEngine(model)
        self._strategy = get_strategy(strategy).name
        super().__init__(self._thinc, template, self._strategy, (), language)
        if template is not None and self.takes_answer != takes_answer:
            needs = "{answer} or {highlighted}" if takes_answer else "neither {answer} nor {highlighted}"
            raise QGenError(
                f"takes_answer is {str(takes_answer).lower()}, so the template must hold {needs}."
            )
        self.takes_answer = takes_answer
        self._device = device
        self._seed = seed
        self._adam: torch.optim.Optimizer | None = None
        self._tokens = 0  # in the gradients since the last step

    def prepare(self, pairs: Sequence[Pair]) -> None:
        """Fit the vocabulary and the rare words to a corpus, unless an earlier one has."""
        if self.recipe is not None:
            return
        usable = self._usable(pairs)
        if not usable:
            raise QGenError(
                "takes_answer is true, but no pair of the corpus has an answer in its passage."
                if pairs
                else "qgen found no questions to learn from: read the corpus with spacy-qgen.Corpus.v1."
            )
        if len(usable) < len(pairs):
            logger.warning(f"Leaving out {len(pairs) - len(usable):,} pairs that have no answer.")
        tokenizer, _ = self._thinc.describe()
        with quiet():
            add_placeholders(module_of(self.model), tokenizer, placeholders(self._strategy, usable))
        if self._strategy == "rare_word":
            self.rare_words = rare_words((text for p in usable for text in (p.text, p.question)), self._seed)
        self.recipe = Recipe(self.template(), self._strategy, list(self.rare_words))

    def learn(self, pairs: Sequence[Pair], drop: float) -> float:
        """Gather the gradients of a batch, and return its summed loss."""
        if not (usable := self._usable(pairs)):
            return 0.0
        if self.recipe is None:
            raise QGenError("qgen is not ready to be trained: call nlp.initialize with the corpus first.")
        self.engine = self._thinc
        set_dropout(self._module(), drop)
        batch, tokens = self._encode(usable)
        losses, backprop = self.model.begin_update(batch)
        backprop(self.model.ops.alloc1f(len(usable)) + 1)
        self._tokens += tokens
        return float(losses.sum())

    def step(self, sgd: Optimizer) -> None:
        if self._tokens:
            step(self.optimizer(), sgd, self._tokens)
            self._tokens = 0

    def loss(self, pairs: Sequence[Pair]) -> float | None:
        """The mean negative log-likelihood of a token."""
        if self.engine is self._thinc:  # a loaded model may be far from the device that trained it
            self._module()
        total = count = 0.0
        for some in minibatch(sorted(self._usable(pairs), key=lambda pair: len(pair.text)), _DEV_BATCH):
            batch, tokens = self._encode(some)
            total += float(self.model.predict(batch).sum())
            count += tokens
        return total / count if count else None

    def weights(self) -> torch.nn.Module:
        return self._module()

    def optimizer(self) -> torch.optim.Optimizer:
        self._adam = self._adam or make_adam(self._module().parameters())
        return self._adam

    def generate(self, requests: Sequence[Request], device: str) -> list[list[Draft]]:
        # Weights that are being trained stay beside their optimizer's state.
        return super().generate(requests, self._device if self.engine is self._thinc else device)

    def to_disk(self, path: Path) -> None:
        self._thinc.to_disk(path)
        if self.recipe:
            self.recipe.write(path)

    def from_disk(self, path: Path) -> None:
        self._thinc.from_disk(path)
        self._adam = None
        self.engine = CTranslate2Engine(str(path))
        self.follow_recipe(path)

    def _module(self) -> Any:
        return module_of(self.model).to(resolve_device(self._device))

    def _usable(self, pairs: Sequence[Pair]) -> list[Pair]:
        return [pair for pair in pairs if pair.answer or not self.takes_answer]

    def _encode(self, pairs: Sequence[Pair]) -> tuple[Batch, int]:
        """The padded ids, and how many tokens the questions have."""
        tokenizer, traits = self._thinc.describe()
        requests, questions = zip(*(lesson(pair, self, self._seed) for pair in pairs), strict=True)
        options = {"padding": True, "truncation": True, "return_tensors": "np"}
        prompts = tokenizer(list(map(self.prompt, requests)), max_length=traits.max_prompt_tokens, **options)
        targets = tokenizer(list(questions), max_length=MAX_DRAFT_TOKENS, **options)
        # The tokenizer keeps its last settings, and they would be saved with it.
        tokenizer.backend_tokenizer.no_truncation()
        tokenizer.backend_tokenizer.no_padding()
        return (prompts.input_ids, targets.input_ids), int(targets.attention_mask.sum())
