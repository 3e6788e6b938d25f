"""Parquet, in and out, with the fields of JSONL as its columns."""

import io
import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TextIO
from uuid import UUID

from spacy.util import is_package, minibatch

from ..errors import QGenError, first_line
from .decoding import STDIN, read_bytes
from .document import Result
from .rows import Row
from .spool import Spool

_ROWS = 256  # that are in memory at a time


def check_installed() -> None:
    if not is_package("pyarrow"):
        raise QGenError("Parquet needs pyarrow: run pip install '.[parquet]' in a clone of spacy-qgen.")


def parquet_rows(source: str) -> Iterator[Row]:
    check_installed()
    import pyarrow.parquet

    try:
        opened = io.BytesIO(read_bytes(source)) if source == STDIN else open(source, "rb")  # noqa: SIM115
        with opened, pyarrow.parquet.ParquetFile(opened, buffer_size=1 << 20, pre_buffer=False) as file:
            names = {name.strip().lower(): name for name in file.schema_arrow.names}
            if "text" not in names:
                raise QGenError(f'{source}: no column is named "text". It has {list(names.values())!r:.80}.')
            wanted = {key: names[key] for key in ("id", "text", "answers") if key in names}
            batches = file.iter_batches(_ROWS, columns=list(wanted.values()))
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield Row(source, number, {key: _plain(row[name]) for key, name in wanted.items()})
    except (OSError, UnicodeError, pyarrow.ArrowException) as error:
        raise QGenError(f"{source}: cannot be read as Parquet: {first_line(error)}") from error


def _plain(value: Any) -> Any:
    """Databases export their keys in these types."""
    if isinstance(value, Decimal) and value == int(value):
        return int(value)
    return str(value) if isinstance(value, Decimal | UUID) else value


def write_parquet(results: Iterable[Result], out: TextIO) -> None:
    check_installed()
    import pyarrow.parquet

    with Spool[Result]() as spool:
        spool.extend(results)  # a column's type must be known before its first row is written
        is_numbered = all(type(each.id) is int and abs(each.id) < 2**63 for each in spool)
        schema = _schema(is_numbered)
        with pyarrow.parquet.ParquetWriter(out.buffer, schema) as writer:
            for some in minibatch(spool, _ROWS):
                writer.write_table(
                    pyarrow.Table.from_pylist([_row(each, is_numbered) for each in some], schema)
                )


def _row(result: Result, is_numbered: bool) -> dict[str, Any]:
    return {
        "id": result.id if is_numbered else _storable(str(result.id)),
        "questions": [{**each, "meta": json.dumps(each.meta)} for each in result.questions],
        "report": result.report,
        "error": result.error and _storable(result.error),
        "text": result.text if result.is_extracted else None,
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
    }
    rejected = list_(struct(dict.fromkeys(("draft", "reason", "detail"), text)))
    return schema(
        {
            "id": number if is_numbered else text,
            "questions": list_(struct(question)),
            "report": struct({"requested": number, "returned": number, "reason": text, "rejected": rejected}),
            "error": text,
            "text": text,
        }
    )
