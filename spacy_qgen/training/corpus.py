"""A prepared file as spaCy's training examples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..extensions import store, stored
from .pairs import Pair, read_pairs


@dataclass(frozen=True)
class Corpus:
    path: Path
    answers: bool
    limit: int

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for pair in islice(read_pairs(self.path), self.limit or None):
            doc = doc_of(nlp, pair, self.answers)
            store(doc, "pair", pair.to_dict())
            yield Example(doc, doc)  # spaCy annotates a copy, and one Doc takes half the memory of two


def doc_of(nlp: Language, pair: Pair, with_answer: bool) -> Doc:
    doc = nlp.make_doc(pair.text)
    if with_answer and pair.answer:
        doc._.qgen_answers = [{"text": pair.text[slice(*pair.answer)], "start": pair.answer[0]}]
    return doc


def paired(examples: Iterable[Example]) -> Iterator[tuple[Example, Pair]]:
    """The examples that hold a question. Those of another component's corpus do not."""
    for example in examples:
        if (row := stored(example.reference, "pair")) is not None:
            yield example, Pair.from_dict(row)
