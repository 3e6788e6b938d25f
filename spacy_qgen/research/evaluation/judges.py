"""The models that `qgen evaluate` measures with."""

from collections.abc import Callable, Sequence

from ...models.hub import EMBEDDER, LANGUAGE_MODEL, SECOND_NER
from ...models.ner import NameFinder
from ...pipeline.load import build_recognizer
from ...text.passages import entities_of
from .measures import Judges
from .memory import once_each
from .similarity import Similarity
from .tables import SECOND


def build_judges(
    entities: str, device: str, is_quick: bool, perplexity: Callable[[Sequence[str]], Sequence[float]]
) -> tuple[Judges, dict[str, str]]:
    """The judges, and their models' names."""
    nlp = build_recognizer(entities, device)

    def find(texts: Sequence[str]) -> list[list[str]]:
        return [[entity.text for entity in entities_of(doc)] for doc in nlp.pipe(texts)]

    names = {"entities": nlp.meta["description"]}
    if is_quick:
        return Judges({"": find}), names
    names |= {"second_entities": SECOND_NER, "cosine": EMBEDDER, "perplexity": LANGUAGE_MODEL}
    # It neither marks the training data nor advises the guard. It knows names, and no numbers.
    second = NameFinder(SECOND_NER)

    def find_again(texts: Sequence[str]) -> list[list[str]]:
        return [[entity.text for entity in own] for own in second.find_all(texts, device)]

    finders = {"": find, SECOND: once_each(find_again)}
    return Judges(finders, Similarity(device), perplexity), names
