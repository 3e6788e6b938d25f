"""The passages that every system is given."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import QGenError
from ...reading.document import Document
from ...reading.finding import find_files
from ...reading.rows import Row, from_row
from ...reading.sources import read_documents
from ..training.datasets import read_dataset
from ..training.pairs import Pair


@dataclass(frozen=True)
class Case:
    document: Document
    references: Sequence[str] = ()  # a person's question for each supplied answer


def read_cases(
    paths: Sequence[str], dataset: str | None, sample: int, seed: int, has_answers: bool
) -> list[Case]:
    files, _ = find_files(paths)
    rng = random.Random(seed)
    if dataset is None:
        with read_documents(files, None) as documents:
            if error := next((each.error for each in documents if each.error), None):
                raise QGenError(error)
            places = set(rng.sample(range(len(documents)), min(sample, len(documents))))
            return [Case(each) for place, each in enumerate(documents) if place in places]
    by_text: dict[str, list[Pair]] = {}
    for item in (item for file in files for item in read_dataset(dataset, Path(file))):
        if isinstance(item, Pair) and (item.answer or not has_answers):
            by_text.setdefault(item.text, []).append(item)
    if not by_text:
        raise QGenError(f"{files[0]} has no pair whose answer is a span. Give -n to choose the answers.")
    groups = rng.sample(list(by_text.values()), min(sample, len(by_text)))
    return [_case(pairs, has_answers) for pairs in groups]


def _case(pairs: Sequence[Pair], has_answers: bool) -> Case:
    used = pairs if has_answers else ()
    fields = {"id": pairs[0].id, "text": pairs[0].text, "answers": [a for pair in used for a in pair.answers]}
    return Case(from_row(Row(pairs[0].id, 1, fields)), [pair.question for pair in used])
