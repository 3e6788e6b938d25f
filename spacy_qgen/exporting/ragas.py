"""A test set for ragas, as JSON Lines."""

import json
from collections.abc import Iterable
from typing import TextIO

from ..reading.document import Result
from .labels import Rows
from .listing import as_asked
from .quiz import items_of

_NO_ANSWER = "The documents do not answer this question."


def write_ragas(results: Iterable[Result], out: TextIO) -> None:
    rows = Rows(results)
    for item in items_of(results):
        style, relevant, *_ = rows.labels(item)
        row = {
            "user_input": as_asked(item.question, item.lang),
            "reference": item.question.answer or (None if relevant else _NO_ANSWER),
            "reference_contexts": [rows[name].text for name in relevant]
            if style
            else [item.context or item.result.text],
            "reference_context_ids": relevant,
            "synthesizer_name": f"spacy_qgen_{style or item.question.kind}",
        }
        out.write(json.dumps(row) + "\n")
