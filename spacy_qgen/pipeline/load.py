"""`spacy_qgen.load` and `spacy_qgen.check`: ready pipelines."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import QGenError, first_line
from ..extensions import store, stored
from ..models.hub import NER, PRESETS, logger
from .pieces import tokenized
from .positions import factory_of

SPACY_MODEL = "en_core_web_sm"
_LONG_TEXTS = {"nlp": {"after_creation": {"@callbacks": "spacy-qgen.LongTexts.v1"}}}


def load(
    n: int = 5,
    *,
    entities: str = "auto",
    strategy: str | None = None,
    preset: str | None = None,
    **settings: Any,
) -> Language:
    """A pipeline that finds entities and asks `n` questions of each text, however long.

    `entities` is "spacy" (en_core_web_sm), "hub" (a Hub NER model and rules), or "auto" for the first
    where it is installed. `preset` is "fast", "default" or "best". `strategy` goes to `qgen_delex`, and all
    other settings to `qgen`.
    """
    if callable(settings.get("model")):
        settings["model"] = _block_of(settings["model"])
    nlp = build(entities, strategy, with_preset(preset, {"n": n, **settings}))
    # Only a choice that the user might not expect is worth interrupting for.
    logger.log(
        logging.WARNING if entities == "auto" and "qgen_ents" in nlp.pipe_names else logging.INFO,
        describe(nlp),
    )
    return nlp


def check(
    text: str | Doc, questions: Iterable[Mapping[str, Any]], *, entities: str = "auto", **settings: Any
) -> Doc:
    """Put questions that anyone wrote before the full checks. All other settings go to `qgen_relex`.

    What passes is in `doc._.questions`, and the rest in `doc._.qgen_report.rejected`.
    """
    if callable(settings.get("model")):
        settings["model"] = _block_of(settings["model"])
    if isinstance(text, Doc) and text.lang_ not in ("en", "xx", ""):  # it brings its language and its names
        nlp = spacy.util.get_lang_class(text.lang_)(text.vocab)
        nlp.add_pipe("qgen_relex", config={"verify": True, **settings})
    else:
        nlp = build_checker(entities, settings)
    doc = tokenized(nlp, text) if isinstance(text, str) else _without_questions(text, nlp)
    doc._.qgen_drafts = list(questions) if isinstance(questions, Iterator) else questions
    return nlp.get_pipe("qgen_relex")(doc) if doc.has_annotation("ENT_IOB") else nlp(doc)


def _without_questions(doc: Doc, nlp: Language) -> Doc:
    """A copy that keeps its entities, its pages and what `qgen_delex` hides."""
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "tensor"]))
    for key in ("pages", "delex"):
        store(copy, key, stored(doc, key))
    return copy


def _block_of(function: Callable[..., str]) -> dict[str, str]:
    """A config holds only names, so the function gets one for as long as this process runs."""
    from ..models.function import UNNAMED

    name = f"{UNNAMED}{id(function)}"
    spacy.registry.misc.register(name, func=lambda: function)
    return {"@misc": name}


def with_preset(preset: str | None, settings: dict[str, Any]) -> dict[str, Any]:
    if preset is None:
        return settings
    if preset not in PRESETS:
        raise QGenError(f"Unknown preset {preset!r}: choose from {', '.join(PRESETS)}.")
    if settings.get("writer") not in (None, "seq2seq") or settings.get("endpoint"):
        raise QGenError(
            "A preset chooses the size of the seq2seq writer's model. For another writer, give model."
        )
    if "model" in settings:
        raise QGenError("A preset chooses the model, so give only one of the two.")
    return {**settings, "model": PRESETS[preset]}


def build(entities: str, strategy: str | None, settings: dict[str, Any]) -> Language:
    nlp = _with_entities(entities, settings)
    nlp.add_pipe("qgen_delex", config={"strategy": strategy})
    nlp.add_pipe("qgen", config=settings)
    return nlp


def without_lemmas(nlp: Language) -> Language:
    """For a built pipeline whose Docs no user gets. Only a part of the user's own could read them."""
    settings = nlp.config["components"]["qgen"]
    is_built_in = settings["writer"] in (None, "seq2seq", "chat") and not settings["checks"]
    if is_built_in and "lemmatizer" in nlp.pipe_names:
        nlp.disable_pipe("lemmatizer")
    return nlp


def build_checker(entities: str, settings: dict[str, Any]) -> Language:
    nlp = _with_entities(entities, settings)
    nlp.add_pipe("qgen_relex", config={"verify": True, **settings})
    return nlp


def _with_entities(entities: str, settings: Mapping[str, Any]) -> Language:
    """Both sources of entities read only English, so a pipeline for another language has neither."""
    from ..lang.catalog import code_of

    language = settings.get("language")
    is_english = not isinstance(language, str) or code_of(language) in (None, "en")
    if takes_spacy_model(entities) and is_english:
        return spacy.load(SPACY_MODEL, config=_LONG_TEXTS)
    nlp = spacy.blank("en", config=_LONG_TEXTS)
    nlp.add_pipe("sentencizer")
    if is_english:
        nlp.add_pipe("qgen_ents", config={"device": settings.get("device", "auto")})
    return nlp


def build_recognizer(entities: str, device: str = "auto") -> Language:
    """A pipeline with the entity source alone, as a component named "ner". Its meta names the source."""
    nlp = spacy.blank("en")
    if takes_spacy_model(entities):
        nlp.add_pipe("ner", source=spacy.load(SPACY_MODEL))
        nlp.meta["description"] = SPACY_MODEL
    else:
        nlp.add_pipe("qgen_ents", name="ner", config={"device": device})
        nlp.meta["description"] = f"{NER} and rules"
    return nlp


def takes_spacy_model(entities: str) -> bool:
    if entities not in ("auto", "spacy", "hub"):
        raise QGenError(f"Unknown entities {entities!r}: choose from auto, spacy, hub.")
    is_installed = spacy.util.is_package(SPACY_MODEL)
    if entities == "spacy" and not is_installed:
        raise QGenError(f"{SPACY_MODEL} is not installed: run python -m spacy download {SPACY_MODEL}")
    return is_installed and entities != "hub"


def load_named(name: str, settings: dict[str, Any]) -> Language:
    """A pipeline by package name or folder, with `settings` put into its `qgen`, which is added if absent."""
    try:
        nlp = spacy.load(name)
    except Exception as error:  # spaCy calls any installed package's `load`, which may raise anything
        raise QGenError(f"Cannot load the pipeline {name!r}: {first_line(error)}") from error
    pipes = [pipe for pipe in nlp.component_names if factory_of(nlp, pipe) == "qgen"]
    if not pipes:
        later = next((pipe for pipe in nlp.pipe_names if factory_of(nlp, pipe) == "qgen_relex"), None)
        nlp.add_pipe("qgen", config=settings, before=later)
        return nlp
    # Models load on first use, so loading the pipeline a second time costs little.
    overrides = {f"components.{pipes[0]}.{key}": value for key, value in settings.items()}
    nlp = spacy.load(name, config=overrides) if overrides else nlp
    nlp.enable_pipe(pipes[0])
    if settings.get("endpoint"):
        qgen: Any = nlp.get_pipe(pipes[0])
        qgen.trust_endpoint(True)  # even where it is the one that was saved
    return nlp


def describe(nlp: Language) -> str:
    """Where a built pipeline's entities come from, and how to get the other source."""
    if not {"ner", "qgen_ents"} & set(nlp.pipe_names):
        return "Entities: by their capitals. For those of a model, use a spaCy pipeline for the language."
    if "qgen_ents" not in nlp.pipe_names:
        return f'Entities: {SPACY_MODEL}. For {NER} and rules instead, set entities to "hub".'
    how = (
        'set entities to "spacy"'
        if spacy.util.is_package(SPACY_MODEL)
        else f"run: python -m spacy download {SPACY_MODEL}"
    )
    return f"Entities: {NER} and rules. For {SPACY_MODEL} instead, {how}"
