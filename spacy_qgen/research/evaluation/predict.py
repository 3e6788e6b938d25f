"""The questions for each test pair: as the pipeline asks them, or as the generator drafts them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language
from spacy.util import minibatch

from ...ask.records import Source, Task
from ...checks.faithful import guard
from ...errors import QGenError
from ...kinds.catalog import KINDS
from ...pipeline.component import component_of
from ...protocols import Target
from ...question import Rejection
from ...writers.seq2seq import DRAFTS, Exchange
from ..training.corpus import doc_of
from ..training.pairs import Pair
from ..training.predictions import padded

_BATCH = 64


class Beam(NamedTuple):
    text: str
    is_consistent: bool  # the guard passes it


def questions(nlp: Language, pairs: Sequence[Pair]) -> Iterator[list[str]]:
    settings = component_of(nlp).settings
    takes_answer = settings.generator is None or settings.generator.takes_answer
    docs = (doc_of(nlp, pair, takes_answer, settings.is_deep) for pair in pairs)
    for doc in nlp.pipe(docs, batch_size=_BATCH):
        yield [question.text for question in doc._.questions]


def beams(nlp: Language, pairs: Sequence[Pair], outputs: int = 1) -> Iterator[list[Beam]]:
    """The generator's drafts for each whole passage, restored, and the likeliest first.

    A deep generator samples, so it is asked for just `outputs`: more would make a choice of the first few.
    """
    qgen = component_of(nlp)
    settings = qgen.settings
    if (generator := settings.generator) is None:
        raise QGenError("Only the seq2seq writer has beams to choose from: use --decoding pipeline.")
    may_be_free = settings.is_deep or getattr(generator, "takes_free_answer", False)
    lacking = (pair for pair in pairs if not (pair.answer or (may_be_free and pair.free_answer)))
    if generator.takes_answer and (first := next(lacking, None)):
        raise QGenError(
            f"The generator takes an answer, and the pair {first.id} has none in its text: use --decoding "
            "pipeline, which chooses one."
        )
    later = nlp.pipe_names[nlp.pipe_names.index(qgen.name) :]
    docs = nlp.pipe((pair.text for pair in pairs), disable=later, batch_size=_BATCH)
    for batch in minibatch(zip(pairs, docs, strict=True), _BATCH):
        tasks = [_task(pair, qgen.source_of(doc), generator.takes_answer) for pair, doc in batch]
        exchanges = [Exchange(task, task.passage, generator, settings.seed) for task in tasks]
        count = outputs if settings.is_deep else max(outputs, DRAFTS)
        requests = [replace(exchange.request, drafts=count) for exchange in exchanges]
        drafts = generator.generate(requests, settings.device)
        for task, exchange, own in zip(tasks, exchanges, drafts, strict=True):
            restored = sorted(exchange.restore(own), key=lambda draft: -draft.score)
            yield [
                Beam(draft.text, not isinstance(guard(task, draft.text, settings), Rejection))
                for draft in restored
                if draft.text
            ]


def _task(pair: Pair, source: Source, takes_answer: bool) -> Task:
    span = pair.answer if takes_answer else None
    start, end = span or (0, len(pair.text))
    passage, answer = source.outline.around(0, len(pair.text)), pair.answer_text if takes_answer else None
    return Task(source, KINDS["short"], Target(start, end, 1.0), passage, answer, is_free=not span)


def top_beams(found: Sequence[Sequence[Beam]], outputs: int = 1) -> list[str | None]:
    return [text for own in found for text in padded([beam.text for beam in own], outputs)]


def multi_generation(
    found: Sequence[Sequence[Beam]], perplexity: Callable[[Sequence[str]], Sequence[float]]
) -> list[str | None]:
    """The consistent beam of the lowest perplexity or, where none is consistent, the lowest of all."""
    eligible = [[beam.text for beam in own if beam.is_consistent] or [b.text for b in own] for own in found]
    texts = [text for own in eligible for text in own]
    values = dict(zip(texts, perplexity(texts), strict=True))
    return [min(own, key=values.__getitem__, default=None) for own in eligible]
