"""Triplets for training an embedding model with sentence-transformers, as JSON Lines."""

import json
import logging
from collections.abc import Iterable
from itertools import product
from typing import TextIO

from ..reading.document import Result
from .labels import Rows, title_in
from .quiz import items_of

logger = logging.getLogger("spacy_qgen")


def write_triplets(results: Iterable[Result], out: TextIO) -> None:
    """With no other column, since a trainer takes each for an input."""
    rows, is_empty = Rows(results), True
    for item in items_of(results):
        labels = rows.labels(item)
        for pair in product(labels.relevant, labels.hard_negatives):
            positive, negative = (f"{title_in(rows[name])}\n{rows[name].text}".lstrip() for name in pair)
            out.write(
                json.dumps({"anchor": item.question.text, "positive": positive, "negative": negative}) + "\n"
            )
            is_empty = False
    if is_empty:
        logger.warning(
            "There are no triplets: they need the hard negatives that qgen testset's chat writer finds."
        )
