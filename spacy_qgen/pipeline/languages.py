"""Which language a document is in, and whether the pipeline's models can read it."""

from spacy.language import Language
from spacy.tokens import Doc

from ..lang.base import LanguageRules
from ..lang.catalog import code_of, rules_for
from ..lang.detect import language_of
from ..lang.en import ENGLISH
from ..models.hub import NER
from ..text.passages import Outline
from .positions import factory_of

_TRAINED = ("ner", "beam_ner", "tagger", "morphologizer")


def named_language(nlp: Language, setting: str | None) -> str | None:
    """The user's, or else that of the pipeline. An English or a multilingual pipeline says nothing."""
    return code_of(setting) or (None if nlp.lang in ("en", "xx", None) else nlp.lang)


def language_in(nlp: Language) -> str | None:
    """For a component that follows what `qgen` or `qgen_relex` was told."""
    names = (name for name in nlp.pipe_names if factory_of(nlp, name) in ("qgen", "qgen_relex"))
    settings = (nlp.get_pipe_config(name).get("language") for name in names)
    return named_language(nlp, next(filter(None, settings), None))


def rules_of(doc: Doc, named: str | None) -> LanguageRules:
    return rules_for(named) if named else language_of(doc.text)


def outline_of(nlp: Language, doc: Doc, named: str | None) -> Outline:
    lang = rules_of(doc, named)
    return Outline(doc, lang, can_read(nlp, lang))


def can_read(nlp: Language, lang: LanguageRules) -> bool:
    """Not if it has a model for another language. Rules alone hold in any."""
    if lang is ENGLISH:
        return True
    factories = {name: factory_of(nlp, name) for name in nlp.pipe_names}
    if any(
        own == "qgen_ents" and nlp.get_pipe_config(name)["model"] == NER for name, own in factories.items()
    ):
        return False
    return nlp.lang in (lang.code, "xx") or not any(own in _TRAINED for own in factories.values())
