"""QAE and R-QAE in `qgen evaluate`: QA models that learn from one side's questions and sit the other's."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy.util import minibatch

from ...errors import QGenError
from ...models.hub import logger
from ..training.pairs import Pair
from .estimates import Estimate, rate, ratio
from .qa import QAModel, Quiz

Texts = Sequence[str | None]


def check_answers(file: Path, pairs: Sequence[Pair], needs_wrong: bool) -> None:
    for pair in pairs:
        if not pair.answer_text or (needs_wrong and not pair.wrong_answers):
            lacking = "wrong_answers" if pair.answer_text else "answer"
            raise QGenError(f'{file}: the pair {pair.id} has no "{lacking}", which --qae needs.')


class Exams:
    """`pairs` are the training pairs, and `generated` holds each decoding's outputs for them in turn."""

    def __init__(
        self, pairs: Sequence[Pair], generated: Mapping[str, Texts], model: str, device: str
    ) -> None:
        def trained(source: str, texts: Texts) -> QAModel:
            quizzes = [_quiz(pair, text) for pair, text in zip(pairs, texts, strict=True) if text]
            logger.warning(f"Training {model} to answer {len(quizzes):,} {source} questions")
            return QAModel(model, device).train(quizzes)

        self._untrained = QAModel(model, device)
        self._on_real = trained("real", [pair.question for pair in pairs])
        self._on_generated = {
            name: trained("generated", _one_each(texts, len(pairs))) for name, texts in generated.items()
        }

    def score(self, pairs: Sequence[Pair], decoding: str, texts: Texts) -> dict[str, Estimate]:
        def on_real_questions(model: QAModel) -> Estimate:
            return rate(sum(model.is_right(_quiz(pair, pair.question)) for pair in pairs), len(pairs))

        marks = [
            [self._on_real.is_right(_quiz(pair, text)) for text in own if text]
            for pair, own in zip(pairs, minibatch(texts, len(texts) // len(pairs)), strict=True)
        ]
        return {
            "qae": on_real_questions(self._on_generated[decoding]),
            "r_qae": ratio(list(map(sum, marks)), list(map(len, marks))),
            "qa_real": on_real_questions(self._on_real),
            "qa_untrained": on_real_questions(self._untrained),
        }


def _one_each(texts: Texts, pairs: int) -> Texts:
    """The first output of one pair and the second of the next: all ranks, at the real questions' number."""
    found = [[text for text in own if text] for own in minibatch(texts, len(texts) // pairs)]
    return [own[place % len(own)] if own else None for place, own in enumerate(found)]


def _quiz(pair: Pair, question: str) -> Quiz:
    return Quiz(pair.text, question, pair.answer_text or "", pair.wrong_answers)
