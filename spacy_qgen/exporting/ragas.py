"""A test set for ragas, as JSON Lines."""

import json
from collections.abc import Iterable
from typing import TextIO

from ..reading.document import Result
from .listing import as_asked
from .quiz import items_of


def write_ragas(results: Iterable[Result], out: TextIO) -> None:
    for item in items_of(results):
        row = {
            "user_input": as_asked(item.question),
            "reference": item.question.answer,
            "reference_contexts": [item.context],
            "reference_context_ids": [str(item.result.id)],
            "synthesizer_name": f"spacy_qgen_{item.question.kind}",
        }
        out.write(json.dumps(row) + "\n")
