"""SQuAD 1.1 output."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TextIO

from ..models.hub import logger
from ..reading.document import Result
from .quiz import Item, by_document


def write_squad(results: Iterable[Result], out: TextIO) -> None:
    joint, left_out = "", 0
    out.write('{"version": "1.1", "data": [')
    for result, items in by_document(results):
        paragraphs = defaultdict(list)
        for item in items:
            if entry := _entry(item):
                paragraphs[item.context.strip()].append(entry)
            else:
                left_out += 1
        if paragraphs:
            own = [{"context": context, "qas": qas} for context, qas in paragraphs.items()]
            out.write(joint + json.dumps({"title": str(result.id), "paragraphs": own}))
            joint = ", "
    out.write("]}\n")
    if left_out:
        logger.warning(
            f"Left out {left_out} question(s) whose answer is no span of the text, as SQuAD needs."
        )


def _entry(item: Item) -> dict[str, Any] | None:
    question = item.question
    if question.answer_start is None or not question.answer:
        return None
    # Loaders strip a context without shifting its offsets, so it is stripped here.
    start = question.answer_start - question.context_end + len(item.context.lstrip())
    if start < 0 or not item.context.strip().startswith(question.answer, start):
        return None
    return {
        "id": item.key,
        "question": question.text,
        "answers": [{"text": question.answer, "answer_start": start}],
    }
