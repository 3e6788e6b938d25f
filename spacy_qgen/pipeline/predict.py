"""One question for each test pair: as the pipeline asks it, or as the paper picks it from five beams."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.util import minibatch

from ..asking.attempts import Attempt, Slot
from ..asking.passages import Outline
from ..errors import QGenError
from ..protocols import Target
from ..question import Rejection
from ..training.corpus import doc_of
from ..training.pairs import Pair
from .component import component_of

_BATCH = 64


class Beam(NamedTuple):
    text: str
    is_consistent: bool  # the guard passes it


def first_questions(nlp: Language, pairs: Sequence[Pair]) -> Iterator[str | None]:
    takes_answer = component_of(nlp).settings.generator.takes_answer
    for doc in nlp.pipe((doc_of(nlp, pair, takes_answer) for pair in pairs), batch_size=_BATCH):
        yield next((question.text for question in doc._.questions), None)


def beams(nlp: Language, pairs: Sequence[Pair]) -> Iterator[list[Beam]]:
    """The generator's drafts for each whole passage, restored, and the likeliest first."""
    qgen = component_of(nlp)
    generator = qgen.settings.generator
    if generator.takes_answer and (lacking := next((pair for pair in pairs if not pair.answer), None)):
        raise QGenError(
            f"The generator takes an answer, and the pair {lacking.id} has none: use --decoding pipeline, "
            "which chooses one."
        )
    later = nlp.pipe_names[nlp.pipe_names.index(qgen.name) :]
    docs = nlp.pipe((pair.text for pair in pairs), disable=later, batch_size=_BATCH)
    for batch in minibatch(zip(pairs, docs, strict=True), _BATCH):
        attempts = []
        for pair, doc in batch:
            answer = pair.answer if generator.takes_answer else None
            start, end = answer or (0, len(pair.text))
            slot = Slot(Target(start, end, 1.0), pair.text[start:end] if answer else None)
            passage = Outline(doc).around(0, len(pair.text))
            attempts.append(Attempt(slot, passage, qgen.mentions(doc), qgen.settings, ""))
        drafts = generator.generate([attempt.request for attempt in attempts], qgen.settings.device)
        for attempt, own in zip(attempts, drafts, strict=True):
            restored = sorted(attempt.restore(own), key=lambda draft: -draft.score)
            yield [
                Beam(draft.text, not isinstance(attempt.check(draft), Rejection))
                for draft in restored
                if draft.text
            ]


def top_beams(found: Sequence[Sequence[Beam]]) -> list[str | None]:
    return [own[0].text if own else None for own in found]


def multi_generation(
    found: Sequence[Sequence[Beam]], perplexity: Callable[[Sequence[str]], Sequence[float]]
) -> list[str | None]:
    """The consistent beam of the lowest perplexity or, where none is consistent, the lowest of all."""
    eligible = [[beam.text for beam in own if beam.is_consistent] or [b.text for b in own] for own in found]
    texts = [text for own in eligible for text in own]
    values = dict(zip(texts, perplexity(texts), strict=True))
    return [min(own, key=values.__getitem__, default=None) for own in eligible]
