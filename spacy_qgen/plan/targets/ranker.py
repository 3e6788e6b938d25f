"""The default target ranker: logistic regression on named features, and rules for what textbooks stress."""

import gzip
import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from spacy.tokens import Doc

from ...lang.en.phrases import DEFINING, NAMING, OPENING, VAGUE
from ...lang.en.tags import Lexicon
from ...protocols import Target
from .features import Described, describe

BIAS = "bias"
_KEY_TERM = 0.8
_IN_A_MEASURE = frozenset({"starts QUANTITY", "starts PERCENT", "starts MONEY", "ends MONEY"})


@dataclass(frozen=True)
class Ranker:
    weights: dict[str, float]
    lexicon: Lexicon

    def __call__(self, doc: Doc) -> list[Target]:
        """Every span worth asking about, with a score. Spans may overlap."""
        text = doc.text
        return [Target(span.start, span.end, self._score(span, text)) for span in describe(doc, self.lexicon)]

    def _score(self, span: Described, text: str) -> float:
        logit = sum(self.weights.get(feature, 0.0) for feature in (BIAS, *span.features))
        before = text[max(span.start - 24, 0) : span.start]
        is_defined = NAMING.search(before) or (OPENING.search(before) and DEFINING.match(text, span.end))
        is_vague = VAGUE.fullmatch(text, span.start, span.end) and "pattern DATE" not in span.features
        lacks_its_unit = not _IN_A_MEASURE.isdisjoint(span.features)
        logit += _KEY_TERM * (bool(is_defined) - 2 * bool(is_vague) - lacks_its_unit)
        # The root spreads the low chances, among which most choices fall.
        return math.sqrt(1 / (1 + math.exp(-logit)))

    def to_bytes(self) -> bytes:
        return gzip.compress(json.dumps(vars(self), sort_keys=True).encode(), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ranker":
        return cls(**json.loads(gzip.decompress(data)))


@cache
def shipped() -> Ranker:
    return Ranker.from_bytes(files(__package__).joinpath("data/ranker.json.gz").read_bytes())


def rank_targets(doc: Doc) -> list[Target]:
    return shipped()(doc)
