"""The question answering model of QAE and R-QAE: fine-tuned to write answers, and tested on choosing one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from spacy.util import minibatch
from tqdm import tqdm

from ...models.hub import find_checkpoint, load_tokenizer, load_weights, loading
from ...models.process import resolve_device
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS, Traits
from ...models.seq2seq.loss import QuestionLoss
from ...models.seq2seq.templates import qa_prompt

_BATCH = 8
_RATE = 3e-4


class Quiz(NamedTuple):
    passage: str
    question: str
    answer: str
    wrong_answers: Sequence[str] = ()


class QAModel:
    def __init__(self, name: str, device: str) -> None:
        from transformers import AutoModelForSeq2SeqLM

        folder = find_checkpoint(name)
        with loading(name):
            model = load_weights(AutoModelForSeq2SeqLM, folder, "generation").float()
            self._tokenizer: Any = load_tokenizer(folder)
        self._model = model.to(resolve_device(device)).eval()  # one pass needs no dropout
        self._loss = QuestionLoss(self._model)

    def train(self, quizzes: Sequence[Quiz]) -> "QAModel":
        """One pass of AdamW, with a rate that falls to 0, in a fixed order of batches of like length."""
        batches = list(minibatch(sorted(quizzes, key=lambda quiz: len(quiz.passage)), _BATCH))
        order = torch.randperm(len(batches), generator=torch.Generator().manual_seed(0)).tolist()
        optimizer = torch.optim.AdamW(self._model.parameters(), _RATE, fused=True)
        for step, place in enumerate(tqdm(order, "Training a QA model", delay=3, disable=None, leave=False)):
            optimizer.param_groups[0]["lr"] = _RATE * (1 - step / len(order))
            answers = self._ids([quiz.answer for quiz in batches[place]], MAX_DRAFT_TOKENS)
            losses = self._loss(self._prompts(batches[place]), answers)
            (losses.sum() / (answers != self._tokenizer.pad_token_id).sum()).backward()
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        return self

    @torch.no_grad()
    def is_right(self, quiz: Quiz) -> bool:
        """Whether the right answer has a higher mean log-probability than each wrong one."""
        options = self._ids([quiz.answer, *quiz.wrong_answers], MAX_DRAFT_TOKENS)
        labels = options.masked_fill(options == self._tokenizer.pad_token_id, -100)
        states = self._model.get_encoder()(self._prompts([quiz])).last_hidden_state
        logits = self._model(
            encoder_outputs=(states.expand(len(labels), -1, -1),),
            decoder_input_ids=self._model.prepare_decoder_input_ids_from_labels(labels),
        ).logits
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
        means = losses.view_as(labels).sum(1) / (labels >= 0).sum(1)
        return bool((means[0] < means[1:]).all())

    def _prompts(self, quizzes: Sequence[Quiz]) -> torch.Tensor:
        prompts = [qa_prompt(quiz.passage, quiz.question) for quiz in quizzes]
        return self._ids(prompts, Traits.of(self._model).max_prompt_tokens)

    def _ids(self, texts: list[str], limit: int) -> torch.Tensor:
        batch = self._tokenizer(texts, padding=True, truncation=True, max_length=limit, return_tensors="pt")
        return batch.input_ids.to(self._model.device)
