"""The factory of `qgen`: its settings, and their checks."""

from functools import partial

from spacy.language import Language
from spacy.pipeline import Pipe

from ..errors import QGenError
from ..limits import check_count
from ..models.hub import GENERATOR
from ..protocols import DraftRanker, Generator, Reader, Scorer, TargetRanker
from .registry import make_seq2seq, trainable_component
from .witness import names_in


@Language.factory(
    "qgen",
    assigns=["doc._.questions", "doc._.qgen_report"],
    default_config={
        "n": 5,
        "kind": "short",
        "per_answer": 1,
        "verify": True,
        "min_score": 0.0,
        "model": GENERATOR,
        "template": None,
        "device": "auto",
        "seed": 0,
        "reader": {"@misc": "spacy-qgen.ExtractiveReader.v1"},
        "target_ranker": {"@misc": "spacy-qgen.TargetRanker.v1"},
        "draft_ranker": {"@misc": "spacy-qgen.DraftRanker.v1"},
        "keep_unfaithful": False,
        "scorer": {"@scorers": "spacy-qgen.Scorer.v1"},
    },
)
def make_qgen(
    nlp: Language,
    name: str,
    n: int,
    kind: str | list[str],
    per_answer: int,
    verify: bool,
    model: str | Generator,
    template: str | None,
    device: str,
    seed: int,
    reader: Reader,
    target_ranker: TargetRanker,
    draft_ranker: DraftRanker,
    keep_unfaithful: bool = False,
    scorer: Scorer | None = None,
    min_score: float = 0.0,
) -> Pipe:
    from ..ask.settings import Settings
    from ..kinds.catalog import kinds_named
    from ..models.process import check_device
    from ..writers.seq2seq import Seq2SeqWriter
    from .component import QuestionGenerator

    check_count("n", n)
    check_count("per_answer", per_answer)
    if not 0 <= min_score <= 1:
        raise QGenError(f"min_score must be from 0 to 1, not {min_score}.")
    check_device(device)
    if template is not None and not isinstance(model, str):
        raise QGenError("template goes with a model's name or folder. A generator's block takes its own.")
    generator = make_seq2seq(model, template) if isinstance(model, str) else model
    settings = Settings(
        writer=Seq2SeqWriter(generator, draft_ranker, device, seed),
        generator=generator,
        reader=reader,
        target_ranker=target_ranker,
        witness=partial(names_in, nlp),
        kinds=kinds_named(kind, generator),
        n=n,
        per_answer=per_answer,
        verify=verify,
        device=device,
        seed=seed,
        min_score=min_score,
        keep_unfaithful=keep_unfaithful,
    )
    return trainable_component(nlp, name, settings, scorer) or QuestionGenerator(nlp, name, settings, scorer)
