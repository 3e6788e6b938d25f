"""The pipeline's own NER, as the guard's witness for names that a draft writes in lower case."""

from spacy.language import Language

from .order import factory_of

_RECOGNIZERS = ("ner", "entity_ruler")
_EMBEDDERS = ("tok2vec", "transformer", "curated_transformer")
_NAME_LABELS = frozenset(
    {"PERSON", "PER", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART"}
)


def names_in(nlp: Language, draft: str) -> list[str]:
    """Finds "china" and "the united states", which the guard's own rules take for ordinary words."""
    pipes = [
        (name, pipe) for name, pipe in nlp.pipeline if factory_of(nlp, name) in (*_RECOGNIZERS, *_EMBEDDERS)
    ]
    recognizers = {name for name, _ in pipes if factory_of(nlp, name) in _RECOGNIZERS}
    if not recognizers:
        return []
    doc = nlp.tokenizer(draft)
    for name, pipe in pipes:
        if name in recognizers or recognizers & set(getattr(pipe, "listening_components", ())):
            doc = pipe(doc)
    return [entity.text for entity in doc.ents if entity.label_ in _NAME_LABELS]
