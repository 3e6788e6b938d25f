"""The order that the components must stand in."""

from spacy.language import Language

from ..errors import QGenError

ORDER = ("qgen_delex", "qgen", "qgen_relex")


def factory_of(nlp: Language, name: str) -> str:
    return nlp.get_pipe_meta(name).factory


def check_order(nlp: Language) -> None:
    """Asked when text is processed, since a factory does not know where its component will be put."""
    ours = [name for name in nlp.pipe_names if factory_of(nlp, name) in ORDER]
    right = sorted(ours, key=lambda name: ORDER.index(factory_of(nlp, name)))
    if ours != right:
        raise QGenError(
            f"The components stand in the wrong order: add them as {', '.join(right)}, not {', '.join(ours)}."
        )
    finder = next((name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns), None)
    if ours and finder and nlp.pipe_names.index(finder) > nlp.pipe_names.index(ours[0]):
        raise QGenError(
            f"The components stand in the wrong order: {ours[0]} reads doc.ents, so add it after {finder}."
        )
