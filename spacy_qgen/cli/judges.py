"""The models that `qgen evaluate` measures with."""

from collections.abc import Callable, Sequence

from ..asking.names import NameFinder
from ..asking.passages import entities_of
from ..metrics.listing import SECOND
from ..metrics.measures import Judges
from ..metrics.perplexity import Perplexity
from ..metrics.similarity import Similarity
from ..pipeline.load import build_recognizer
from ..runtime.checkpoints import EMBEDDER, LANGUAGE_MODEL, SECOND_NER


def build_judges(entities: str, device: str, is_quick: bool) -> tuple[Judges, dict[str, str]]:
    """The judges, and their models' names."""
    nlp = build_recognizer(entities)

    def find(texts: Sequence[str]) -> list[list[str]]:
        return [[entity.text for entity in entities_of(doc)] for doc in nlp.pipe(texts)]

    names = {"entities": nlp.meta["description"]}
    if is_quick:
        return Judges({"": find}), names
    names |= {"second_entities": SECOND_NER, "cosine": EMBEDDER, "perplexity": LANGUAGE_MODEL}
    finders = {"": find, SECOND: _second_finder(device)}
    return Judges(finders, Similarity(device), Perplexity(LANGUAGE_MODEL, device)), names


def _second_finder(device: str) -> Callable[[Sequence[str]], list[list[str]]]:
    """A model that neither marks the training data nor advises the guard. It knows names, not numbers."""
    names = NameFinder(SECOND_NER)
    known: dict[str, list[str]] = {}

    def find(texts: Sequence[str]) -> list[list[str]]:
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for text, entities in zip(new, names.find_all(new, device), strict=True):
            known[text] = [entity.text for entity in entities]
        return [known[text] for text in texts]

    return find
