"""The job as a competent user writes it with `transformers`, in float32.

It gets the target ranker's answers and qgen's rule for a reader's match, so that it keeps what it can.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

import torch
from spacy.language import Language
from spacy.util import minibatch
from transformers import AutoModelForSeq2SeqLM

from ...checks.reading import MATCH
from ...extensions import answers_to_ask
from ...models.hub import GENERATOR, READER, TUNED, find_checkpoint, load_tokenizer, loading
from ...models.process import resolve_device
from ...models.reader import ExtractiveReader
from ...models.seq2seq.generator import MAX_DRAFT_TOKENS
from ...models.seq2seq.templates import HIGHLIGHT, default_template, fill
from ...pipeline.assembly import searches_for, source_of
from ...pipeline.component import component_of
from ...protocols import Request
from ...question import Question
from ...reading.clean import CleanText
from ...reading.document import Document
from ...text.compare import answer_match
from ...text.passages import PROMPT_CHARS

_BEAMS = 5
_PARAGRAPH_CHARS = 4000  # about the longest prompt that qgen would take
_BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64)
_TRIAL_PROMPTS = 8


class Baseline:
    def __init__(self, nlp: Language, model: str, has_our_context: bool, batch_size: int = 1) -> None:
        self._nlp = nlp
        self._settings = replace(component_of(nlp).settings, writes_pairs=False)
        self._device = resolve_device(self._settings.device)
        self._chars = PROMPT_CHARS if has_our_context else _PARAGRAPH_CHARS
        self._batch_size = batch_size
        self._reader = ExtractiveReader(READER, int8=False)
        folder = find_checkpoint(GENERATOR if model == TUNED else model)
        with loading(model):
            self._tokenizer = load_tokenizer(folder)
            self._model = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
        self._model.to(self._device)
        self._template = default_template(
            self._model.config.model_type, HIGHLIGHT in self._tokenizer.get_added_vocab()
        )

    def ask(self, documents: Sequence[Document]) -> list[list[Question]]:
        """For each answer, the first beam that the reader confirms."""
        wanted = self._wanted(documents)
        beams = self.generate([request for _, request, _, _ in wanted], self._device)
        kept: dict[int, str] = {}
        for rank in range(_BEAMS):
            places = [place for place in range(len(wanted)) if place not in kept]
            if self._settings.verify:
                readings = self._reader.read([(beams[p][rank], wanted[p][2]) for p in places], self._device)
                places = [
                    place
                    for place, reading in zip(places, readings, strict=True)
                    if answer_match(reading.text, wanted[place][3].answer or "") > MATCH
                ]
            kept |= {place: beams[place][rank] for place in places}
        questions: list[list[Question]] = [[] for _ in documents]
        for place, text in sorted(kept.items()):
            questions[wanted[place][0]].append(replace(wanted[place][3], text=text))
        return questions

    @torch.inference_mode()
    def generate(self, requests: Sequence[Request], device: str) -> list[list[str]]:
        prompts = [fill(self._template, request) for request in requests]
        order = sorted(
            range(len(prompts)), key=lambda place: len(self._tokenizer.encode(prompts[place], verbose=False))
        )
        beams: dict[int, list[str]] = {}
        for places in minibatch(order, self._batch_size):
            batch = self._tokenizer(
                [prompts[p] for p in places], padding=True, return_tensors="pt", verbose=False
            )
            ids = self._model.generate(
                **batch.to(device),
                num_beams=_BEAMS,
                num_return_sequences=_BEAMS,
                max_new_tokens=MAX_DRAFT_TOKENS,
            )
            texts = self._tokenizer.batch_decode(ids, skip_special_tokens=True)
            beams.update(zip(places, minibatch(texts, _BEAMS), strict=True))
        return [beams[place] for place in range(len(prompts))]

    def best_batch_size(self, documents: Sequence[Document]) -> int:
        """Doubles it until that has twice been no faster, on prompts of middling length.

        One slower size proves nothing: a batch of 2 can lose to both 1 and 4.
        """
        requests = sorted(
            (each for _, each, _, _ in self._wanted(documents)), key=lambda each: len(each.passage)
        )
        self.generate(requests[:1], self._device)
        best, least = 1, float("inf")
        for size in (size for size in _BATCH_SIZES if size <= len(requests)):
            self._batch_size, count = size, min(max(size, _TRIAL_PROMPTS), len(requests))
            started = time.perf_counter()
            self.generate(requests[(len(requests) - count) // 2 :][:count], self._device)
            if (each := (time.perf_counter() - started) / count) < least:
                best, least = size, each
            elif size >= 4 * best:
                break
        return best

    def _wanted(self, documents: Sequence[Document]) -> list[tuple[int, Request, str, Question]]:
        """For each answer: its document, its request, the reader's paragraph, and a blank question."""
        wanted = []
        cleans = list(map(CleanText, documents))
        docs = self._nlp.pipe((clean.text for clean in cleans), disable=["qgen_delex", "qgen"])
        for place, (doc, clean) in enumerate(zip(docs, cleans, strict=True)):
            doc._.qgen_answers = list(clean.answers())
            source = source_of(doc, (), self._settings.target_ranker)
            for task in searches_for({source: answers_to_ask(doc)}, self._settings)[source].next_tasks():
                span = task.target.start, task.target.end
                context, whole = (
                    source.outline.around(*span, size) for size in (self._chars, _PARAGRAPH_CHARS)
                )
                request = Request(context.line.text, context.on_line(*span))
                blank = Question("", "short", task.answer, *span, task.answer_index, whole.start, whole.end)
                wanted.append((place, request, whole.line.text, blank))
        return wanted
