"""Parquet output, with the fields of JSONL as its columns."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from spacy.util import minibatch

from ..reading.document import Result
from ..reading.parquet import ROWS, check_installed
from ..reading.spool import Spool
from .jsonl import FORMAT


def write_parquet(results: Iterable[Result], out: TextIO) -> None:
    check_installed()
    import pyarrow.parquet

    with Spool[Result]() as spool:
        spool.extend(results)  # a column's type must be known before its first row is written
        is_numbered = all(type(each.id) is int and abs(each.id) < 2**63 for each in spool)
        schema = _schema(is_numbered)
        with pyarrow.parquet.ParquetWriter(out.buffer, schema) as writer:
            for some in minibatch(spool, ROWS):
                writer.write_table(
                    pyarrow.Table.from_pylist([_row(each, is_numbered) for each in some], schema)
                )


def _row(result: Result, is_numbered: bool) -> dict[str, Any]:
    return {
        "id": result.id if is_numbered else _storable(str(result.id)),
        "questions": [{**each, "meta": json.dumps(each.meta)} for each in result.questions],
        "report": result.report,
        "error": result.error and _storable(result.error),
        "text": result.text,
        "format": FORMAT,
    }


def _storable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _schema(is_numbered: bool) -> Any:
    from pyarrow import float64, int64, list_, schema, string, struct

    text, number = string(), int64()
    offsets = ("answer_start", "answer_end", "answer_index", "context_start", "context_end")
    question = {
        **dict.fromkeys(("text", "kind", "answer"), text),
        **dict.fromkeys(offsets, number),
        "score": float64(),
        "entities": list_(struct({"text": text, "label": text, "start": number, "end": number})),
        "choices": list_(text),
        "meta": text,
        "id": text,
        "evidence": list_(struct({"start": number, "end": number, "document": text})),
        "explanation": text,
        "also_right": list_(text),
    }
    rejection = {**dict.fromkeys(("draft", "reason", "detail", "answer"), text), "choices": list_(text)}
    report = {
        "requested": number,
        "returned": number,
        "reason": text,
        "rejected": list_(struct(rejection)),
        "coverage": list_(struct({"idea": text, "source": text, "questions": list_(text)})),
    }
    return schema(
        {
            "id": number if is_numbered else text,
            "questions": list_(struct(question)),
            "report": struct(report),
            "error": text,
            "text": text,
            "format": number,
        }
    )
