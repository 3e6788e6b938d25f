"""The parts that a config can name. Each imports its code only when it is used."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..asking.drafts import rank_drafts
from ..asking.targets import rank_targets
from ..delex.strategies import get_strategy
from ..protocols import DraftRanker, Generator, Reader, Strategy, TargetRanker
from ..runtime.checkpoints import GENERATOR, READER


@registry.misc("spacy-qgen.Seq2Seq.v1")
def make_seq2seq(
    name: str = GENERATOR,
    template: str | None = None,
    strategy: str | None = None,
    rare_words: list[str] | None = None,
    language: str | None = "en",
) -> Generator:
    from ..generators.ct2 import CTranslate2Engine
    from ..generators.seq2seq import Seq2Seq

    return Seq2Seq(CTranslate2Engine(name), template, strategy, rare_words or (), language)


@registry.misc("spacy-qgen.ThincSeq2Seq.v1")
def make_thinc_seq2seq(
    model: Model[Any, Any],
    template: str | None = None,
    strategy: str | None = None,
    rare_words: list[str] | None = None,
    language: str | None = "en",
) -> Generator:
    from ..generators.seq2seq import Seq2Seq
    from ..generators.wrapped import ThincEngine

    return Seq2Seq(ThincEngine(model), template, strategy, rare_words or (), language)


@registry.architectures("spacy-qgen.Seq2SeqModel.v1")
def make_seq2seq_model(name: str = GENERATOR) -> Model[Any, Any]:
    from ..generators.wrapped import build_model

    return build_model(name)


@registry.misc("spacy-qgen.ExtractiveReader.v1")
def make_reader(name: str = READER) -> Reader:
    from ..asking.reader import ExtractiveReader

    return ExtractiveReader(name)


@registry.misc("spacy-qgen.TargetRanker.v1")
def make_target_ranker() -> TargetRanker:
    return rank_targets


@registry.misc("spacy-qgen.DraftRanker.v1")
def make_draft_ranker() -> DraftRanker:
    return rank_drafts


@registry.misc("spacy-qgen.Strategy.v1")
def make_strategy(name: str) -> Strategy:
    return get_strategy(name)
