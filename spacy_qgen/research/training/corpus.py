"""A prepared file as spaCy's training examples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...errors import QGenError
from ...extensions import store, stored
from .pairs import Pair, read_pairs


@dataclass(frozen=True)
class Corpus:
    path: Path
    answers: bool
    limit: int
    free_answers: bool = False
    fraction: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.fraction <= 1:
            raise QGenError(f"A corpus's fraction must be above 0 and at most 1, not {self.fraction}.")

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # Evenly through the file, so that an eighth is part of a half.
        share = Fraction(str(self.fraction))
        pairs = (pair for place, pair in enumerate(read_pairs(self.path)) if place * share % 1 < share)
        for pair in islice(pairs, self.limit or None):
            doc = doc_of(nlp, pair, self.answers, self.free_answers)
            store(doc, "pair", pair.to_dict())
            yield Example(doc, doc)  # spaCy annotates a copy, and one Doc takes half the memory of two


def doc_of(nlp: Language, pair: Pair, with_answer: bool, may_be_free: bool) -> Doc:
    doc = nlp.make_doc(pair.text)
    if with_answer and (pair.answer or may_be_free):
        doc._.qgen_answers = pair.answers
    return doc


def paired(examples: Iterable[Example]) -> Iterator[tuple[Example, Pair]]:
    """The examples that hold a question. Those of another component's corpus do not."""
    for example in examples:
        if (row := stored(example.reference, "pair")) is not None:
            yield example, Pair.from_dict(row)
