"""`qgen_ents`: entities without a spaCy model, from a Hub NER model and rules for numbers and dates."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..models.hub import NER
from .saving import load_parts, save_parts

if TYPE_CHECKING:
    from ..models.ner import NameFinder


@Language.factory(
    "qgen_ents",
    default_config={"model": NER, "device": "auto"},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
)
def make_ents(nlp: Language, name: str, model: str, device: str) -> "EntityFinder":
    from ..models.ner import NameFinder
    from ..models.process import check_device

    check_device(device)
    return EntityFinder(name, NameFinder(model), device)


class EntityFinder(Pipe):
    def __init__(self, name: str, names: "NameFinder", device: str) -> None:
        self.name = name
        self._names = names
        self._device = device

    def __call__(self, doc: Doc) -> Doc:
        from ..lang.en.amounts import find_amounts

        text = doc.text
        found = (*self._names.find(text, self._device), *find_amounts(text))
        spans = (doc.char_span(each.start, each.end, each.label, alignment_mode="expand") for each in found)
        # Entities that an earlier component set are kept.
        new = (span for span in spans if span is not None and not any(token.ent_type for token in span))
        doc.set_ents([*doc.ents, *filter_spans(new)])
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        save_parts(Path(path), {"names": self._names})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EntityFinder":
        load_parts(Path(path), {"names": self._names})
        return self
