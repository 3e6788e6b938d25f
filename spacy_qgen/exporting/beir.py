"""BEIR output: the documents as a corpus, the questions as queries, and which belongs to which."""

import csv
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, TextIO

from ..errors import QGenError
from ..reading.document import Id, Result
from .labels import Rows, title_in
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
    rows = Rows(results)
    for result, items in by_document(results):
        # One with no question stays, as a document that a retriever must pass over.
        corpus.write(json.dumps(_corpus_row(result)) + "\n")
        for item in items:
            labels = rows.labels(item)
            metadata: dict[str, Any] = {"kind": item.question.kind, "answer": item.question.answer}
            if labels.style:
                metadata |= {**labels._asdict(), "evidence": rows.evidence(item)}
            queries.write(
                json.dumps(
                    {"_id": item.key, "text": as_asked(item.question, item.lang), "metadata": metadata}
                )
                + "\n"
            )
            judgments.writerows([item.key, name, 1] for name in labels.relevant)


def _corpus_row(result: Result) -> dict[str, Any]:
    row = {"_id": str(result.id), "title": title_in(result), "text": result.text}
    columns, cut_from = map(result.extra.get, ("columns", "cut_from"))
    others = (columns if isinstance(columns, dict) else {}) | ({"cut_from": cut_from} if cut_from else {})
    return row | {name: value for name, value in others.items() if name.lower() not in row}
