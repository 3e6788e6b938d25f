"""The factory of `qgen`: its settings, and their checks."""

from dataclasses import replace
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.util import registry

from ..errors import QGenError
from ..limits import check_count
from ..models.hub import GENERATOR, READER, TUNED
from ..protocols import DraftRanker, Generator, Reader, Scorer, Strategy, TargetRanker, is_deep
from .registry import make_draft_ranker, make_seq2seq, make_target_ranker, trainable_component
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
        "model": TUNED,
        "template": None,
        "device": "auto",
        "seed": 0,
        "reader": {"@misc": "spacy-qgen.ExtractiveReader.v1"},
        "target_ranker": {"@misc": "spacy-qgen.TargetRanker.v1"},
        "draft_ranker": {"@misc": "spacy-qgen.DraftRanker.v1"},
        "keep_unfaithful": False,
        "scorer": {"@scorers": "spacy-qgen.Scorer.v1"},
        "writer": None,
        "endpoint": None,
        "strategy": None,
        "prompts": None,
        "transcript": None,
        "checks": [],
        "topics": [],
        "level": None,
        "total": None,
        "entailment": "auto",
        "language": None,
    },
)
def make_qgen(
    nlp: Language,
    name: str,
    n: int,
    kind: str | list[str],
    per_answer: int,
    verify: bool,
    model: Any,
    template: str | None,
    device: str,
    seed: int,
    reader: Reader,
    target_ranker: TargetRanker,
    draft_ranker: DraftRanker,
    keep_unfaithful: bool = False,
    scorer: Scorer | None = None,
    min_score: float = 0.0,
    writer: Any = None,
    endpoint: str | None = None,
    strategy: str | Strategy | None = None,
    prompts: str | None = None,
    transcript: str | None = None,
    checks: list[str] | dict[str, Any] | None = None,
    topics: list[str] | None = None,
    level: str | None = None,
    total: int | None = None,
    entailment: str = "auto",
    language: str | None = None,
) -> Pipe:
    from ..ask.records import Writer
    from ..ask.settings import Settings
    from ..delex.strategies import get_strategy
    from ..kinds.catalog import kinds_named
    from ..models.process import check_device
    from .component import QuestionGenerator
    from .languages import named_language

    check_count("n", n)
    check_count("per_answer", per_answer)
    if total is not None:
        check_count("total", total)
    if not 0 <= min_score <= 1:
        raise QGenError(f"min_score must be from 0 to 1, not {min_score}.")
    check_device(device)
    level = " ".join((level or "").split()) or None
    if writer is None:
        is_function = callable(model) and not isinstance(model, Generator)
        writer = "chat" if endpoint is not None or is_function else "seq2seq"
    _check_belong(writer, "chat", endpoint=endpoint, prompts=prompts, transcript=transcript)
    if writer == "seq2seq" and level:
        raise QGenError("The seq2seq writer cannot write for a level: use the chat writer.")
    _check_belong(writer, "seq2seq", template=template, keep_unfaithful=keep_unfaithful or None)
    generator = chat = critic = judges = None
    writes_pairs = False
    if writer == "seq2seq":
        from ..checks.opinion import OwnCritic
        from ..models.seq2seq.tuned import Tuned
        from ..writers.pairs import PairWriter
        from ..writers.seq2seq import Seq2SeqWriter

        generator = _generator(model, template)
        writer = Seq2SeqWriter(generator, draft_ranker, device, seed)
        # A ranker of the user's, and `keep_unfaithful`, work on the drafts for one chosen answer.
        has_ranker = target_ranker is not make_target_ranker() or draft_ranker is not make_draft_ranker()
        if isinstance(generator, Tuned) and not (has_ranker or keep_unfaithful):
            critic = OwnCritic(generator, device) if verify else None
            writer = PairWriter(generator, replace(writer, is_thrifty=True), device, critic)
            writes_pairs = True
        # Only where it is named, since a pipeline that was saved without it may have to run offline.
        if verify and is_deep(generator) and entailment != "auto":
            from .chat import entailment_judges

            judges = entailment_judges(entailment, device)
    elif writer == "chat":
        from .chat import make_chat

        chat = make_chat(model, endpoint, device, prompts, transcript, entailment, level)
        writer, judges = chat.writer, chat.english if verify else None
    elif not isinstance(writer := _part("writer", writer, "seq2seq, chat or "), Writer):
        raise QGenError(f"A writer needs a method write(tasks), and {writer!r:.60} has none.")
    settings = Settings(
        writer=writer,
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
        strategy=None if strategy is None else get_strategy(strategy),
        verifier=judges.verifier if judges else None,
        critic=judges.critic if judges else critic,
        pupil=judges.pupil if judges else None,
        guesser=chat.guesser if chat else None,
        checks=tuple(
            _part("check", each) for each in (checks.values() if isinstance(checks, dict) else checks or ())
        ),
        topics=tuple(dict.fromkeys(filter(None, (" ".join(each.split()) for each in topics or ())))),
        total=total,
        writes_pairs=writes_pairs,
        language=named_language(nlp, language),
        has_default_reader=getattr(reader, "name", None) == READER,
        multilingual=chat.multilingual if chat and verify else None,
    )
    trainable = trainable_component(nlp, name, settings, scorer)
    return trainable or QuestionGenerator(nlp, name, settings, scorer, chat)


def _check_belong(writer: object, owner: str, **settings: object) -> None:
    for name, value in settings.items():
        if value is not None and writer != owner:
            raise QGenError(f"{name} goes only with the {owner} writer.")


def _generator(model: Any, template: str | None) -> Generator:
    if isinstance(model, str):
        # The tuned model has prompts of its own, and a template is for the model that it was made from.
        return make_seq2seq(GENERATOR if model == TUNED and template is not None else model, template)
    if not isinstance(model, Generator):
        raise QGenError(f"model must be a checkpoint's name or folder, or a generator, not {model!r:.60}.")
    if template is not None:
        raise QGenError("template goes with a model's name or folder. A generator's block takes its own.")
    return model


def _part(role: str, part: Any, built_in: str = "") -> Any:
    """A part of the user's: from a block, or by the name of its function in spaCy's registry."""
    if not isinstance(part, str):
        return part
    if not registry.has("misc", part):
        raise QGenError(f"Unknown {role} {part!r}: choose {built_in}a name that is registered under @misc.")
    return registry.get("misc", part)()
