"""The parts that a config can name. Each imports its code only when it is used."""

from collections.abc import Callable, Iterable
from inspect import signature
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from ..errors import QGenError
from ..models.hub import GENERATOR, LANGUAGE_MODEL, READER, TUNED
from ..protocols import DraftRanker, Generator, Reader, Scorer, Strategy, TargetRanker
from ..research.commonsense.design import Design


@registry.misc("spacy-qgen.Seq2Seq.v1")
def make_seq2seq(
    name: str = GENERATOR,
    template: str | None = None,
    strategy: str | None = None,
    rare_words: list[str] | None = None,
    language: str | None = "en",
) -> Generator:
    from ..models.seq2seq.ct2 import CTranslate2Engine
    from ..models.seq2seq.generator import Seq2Seq
    from ..models.seq2seq.tuned import Tuned

    if name == TUNED:
        if template or strategy or rare_words:
            raise QGenError(f"{TUNED} has prompts of its own. For yours, name the model {GENERATOR}.")
        return Tuned(language)
    generator = Seq2Seq(CTranslate2Engine(name), template, strategy, rare_words or (), language)
    generator.follow_recipe(Path(name).expanduser())
    return generator


@registry.misc("spacy-qgen.ThincSeq2Seq.v1")
def make_thinc_seq2seq(
    model: Model[Any, Any],
    template: str | None = None,
    strategy: str | None = None,
    rare_words: list[str] | None = None,
    language: str | None = "en",
) -> Generator:
    from ..models.seq2seq.generator import Seq2Seq
    from ..models.seq2seq.wrapped import ThincEngine

    generator = Seq2Seq(ThincEngine(model), template, strategy, rare_words or (), language)
    generator.follow_recipe(Path(generator.name).expanduser())
    return generator


@registry.misc("spacy-qgen.TrainableSeq2Seq.v1")
def make_trainable_seq2seq(
    model: Model[Any, Any],
    strategy: str = "rare_word",
    takes_answer: bool = False,
    template: str | None = None,
    language: str | None = "en",
    device: str = "auto",
    seed: int = 0,
) -> Generator:
    from ..research.training.seq2seq import TrainableSeq2Seq

    return TrainableSeq2Seq(model, strategy, takes_answer, template, language, device, seed)


def make_commonsense(**settings: Any) -> Generator:
    from ..research.training.commonsense import TrainableCommonsense

    return TrainableCommonsense(Design(**settings))


# So that spaCy checks a config against the fields of `Design`, and saves their defaults with a pipeline.
make_commonsense.__signature__ = signature(Design).replace(return_annotation=Generator)  # type: ignore[attr-defined]
registry.misc.register("spacy-qgen.Commonsense.v1", func=make_commonsense)


@registry.architectures("spacy-qgen.Seq2SeqModel.v1")
def make_seq2seq_model(name: str = GENERATOR) -> Model[Any, Any]:
    from ..models.seq2seq.wrapped import build_model

    return build_model(name)


@registry.architectures("spacy-qgen.Seq2SeqLoss.v1")
def make_seq2seq_loss(name: str = GENERATOR) -> Model[Any, Any]:
    from ..models.seq2seq.loss import build_loss_model

    return build_loss_model(name)


@registry.misc("spacy-qgen.ExtractiveReader.v1")
def make_reader(name: str = READER, int8: bool = True) -> Reader:
    from ..models.reader import ExtractiveReader

    return ExtractiveReader(name, int8)


@registry.misc("spacy-qgen.TargetRanker.v1")
def make_target_ranker() -> TargetRanker:
    from ..plan.targets.ranker import rank_targets

    return rank_targets


@registry.misc("spacy-qgen.DraftRanker.v1")
def make_draft_ranker() -> DraftRanker:
    from ..writers.ranking import rank_drafts

    return rank_drafts


@registry.misc("spacy-qgen.PerplexityRanker.v1")
def make_perplexity_ranker(name: str = LANGUAGE_MODEL, device: str = "auto") -> DraftRanker:
    from ..research.evaluation.perplexity import Perplexity

    return Perplexity(name, device).rank


@registry.misc("spacy-qgen.Strategy.v1")
def make_strategy(name: str) -> Strategy:
    from ..delex.strategies import get_strategy

    return get_strategy(name)


@registry.readers("spacy-qgen.Corpus.v1")
def make_corpus(
    path: Path, answers: bool = False, limit: int = 0, free_answers: bool = False, fraction: float = 1.0
) -> Callable[[Language], Iterable[Example]]:
    from ..research.training.corpus import Corpus

    return Corpus(Path(path), answers, limit, free_answers, fraction)


@registry.loggers("spacy-qgen.Resume.v1")
def make_resume(logger: Callable[..., Any]) -> Callable[..., Any]:
    from ..research.training import trainable

    return trainable.make_resume(logger)


@registry.scorers("spacy-qgen.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    from ..research.evaluation.scorer import score_questions

    return score_questions


def trainable_component(nlp: Language, name: str, settings: Any, scorer: Scorer | None) -> Pipe | None:
    """`qgen` as spaCy's training needs it, if its generator can learn."""
    if not hasattr(settings.generator, "learn"):
        return None
    from ..research.training.learner import Learner
    from ..research.training.trainable import TrainableQuestionGenerator

    if not isinstance(settings.generator, Learner):
        return None
    return TrainableQuestionGenerator(nlp, name, settings, scorer, settings.generator)
