"""Running the pipeline's own NER on a question: for the guard, as its witness, and for the scorer."""

from collections.abc import Collection

from spacy.language import Language
from spacy.tokens import Span

from .positions import factory_of

_WITNESSES = ("ner", "entity_ruler")
_RECOGNIZERS = (*_WITNESSES, "qgen_ents")
_EMBEDDERS = ("tok2vec", "transformer", "curated_transformer")
_NAME_LABELS = frozenset(
    {"PERSON", "PER", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART"}
)


def names_in(nlp: Language, draft: str) -> list[str]:
    """Finds "china" and "the united states", which the guard's own rules take for ordinary words."""
    return [entity.text for entity in _find(nlp, draft, _WITNESSES) if entity.label_ in _NAME_LABELS]


def entities_in(nlp: Language, text: str) -> list[str]:
    return [entity.text for entity in _find(nlp, text, _RECOGNIZERS)]


def finds_entities(nlp: Language) -> bool:
    return any(factory_of(nlp, name) in _RECOGNIZERS for name in nlp.pipe_names)


def _find(nlp: Language, text: str, factories: Collection[str]) -> tuple[Span, ...]:
    pipes = [
        (name, pipe) for name, pipe in nlp.pipeline if factory_of(nlp, name) in (*factories, *_EMBEDDERS)
    ]
    recognizers = {name for name, _ in pipes if factory_of(nlp, name) in factories}
    if not recognizers:
        return ()
    doc = nlp.tokenizer(text)
    for name, pipe in pipes:
        if name in recognizers or recognizers & set(getattr(pipe, "listening_components", ())):
            doc = pipe(doc)
    return tuple(doc.ents)
