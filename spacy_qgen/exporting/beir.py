"""BEIR output: the documents as a corpus, the questions as queries, and which belongs to which."""

import csv
import json
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from ..errors import QGenError
from ..reading.document import Id, Result
from .listing import as_asked
from .quiz import by_document

FILES = ("corpus.jsonl", "queries.jsonl", "qrels/test.tsv")


def check_ids(ids: Iterable[Id]) -> None:
    for name, count in Counter(map(str, ids)).most_common(1):
        if count > 1:
            raise QGenError(f"{count} documents have the id {name!r:.60}, and BEIR needs one for each.")


def write_beir(results: Iterable[Result], corpus: TextIO, queries: TextIO, qrels: TextIO) -> None:
    judgments = csv.writer(qrels, delimiter="\t", lineterminator="\n")
    judgments.writerow(["query-id", "corpus-id", "score"])
    for result, items in by_document(results):
        # One with no question stays, as a document that a retriever must pass over.
        corpus.write(json.dumps({"_id": str(result.id), "title": "", "text": result.text}) + "\n")
        for item in items:
            metadata = {"kind": item.question.kind, "answer": item.question.answer}
            queries.write(
                json.dumps({"_id": item.key, "text": as_asked(item.question), "metadata": metadata}) + "\n"
            )
            judgments.writerow([item.key, result.id, 1])
