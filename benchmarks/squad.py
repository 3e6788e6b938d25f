"""Items from a file in SQuAD's format, such as XQuAD."""

import argparse
import gzip
import json
import random
import re
import string
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_qgen.reading.document import Document
from spacy_qgen.reading.rows import Row, from_row


@dataclass(frozen=True)
class Paragraph:
    id: str
    article: int
    text: str
    questions: list[str]
    answers: list[dict[str, Any]]  # one for each question
    accepted: list[str]  # every answer that someone gave


def read_paragraphs(path: Path, sample: int | None = None, seed: int = 0) -> list[Paragraph]:
    data = path.read_bytes()
    articles = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)["data"]
    paragraphs = [
        Paragraph(
            f"{article['title']}/{place}",
            number,
            paragraph["context"],
            [item["question"] for item in paragraph["qas"]],
            [
                {"text": item["answers"][0]["text"], "start": item["answers"][0]["answer_start"]}
                for item in paragraph["qas"]
            ],
            [answer["text"] for item in paragraph["qas"] for answer in item["answers"]],
        )
        for number, article in enumerate(articles)
        for place, paragraph in enumerate(article["paragraphs"])
    ]
    return random.Random(seed).sample(paragraphs, sample) if sample else paragraphs


def documents_of(paragraphs: Sequence[Paragraph], has_answers: bool) -> list[Document]:
    rows = ({"id": p.id, "text": p.text, "answers": p.answers if has_answers else None} for p in paragraphs)
    return [from_row(Row("paragraphs", line, row)) for line, row in enumerate(rows, 1)]


def token_f1(first: str, second: str) -> float:
    """As SQuAD defines it: in lower case, and without punctuation and articles."""
    plain = (text.lower().translate(str.maketrans("", "", string.punctuation)) for text in (first, second))
    a, b = (Counter(re.sub(r"\b(?:a|an|the)\b", " ", text).split()) for text in plain)
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("file", type=Path, help="a SQuAD 1.1 or XQuAD file, gzipped or not")
    arguments.add_argument("--sample", type=int, help="take this many paragraphs at random")
    arguments.add_argument("--seed", type=int, default=0)
    return arguments


if __name__ == "__main__":
    args = parser("Print the paragraphs as JSONL rows for `qgen generate`.").parse_args()
    for each in read_paragraphs(args.file, args.sample, args.seed):
        sys.stdout.write(json.dumps({"id": each.id, "text": each.text}) + "\n")
