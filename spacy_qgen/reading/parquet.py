"""Parquet input, with the fields of JSONL as its columns."""

import io
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from uuid import UUID

from spacy.util import is_package

from ..errors import QGenError, first_line
from .decoding import STDIN, read_bytes
from .rows import FIELDS, Row

ROWS = 256  # that are in memory at a time


def check_installed() -> None:
    if not is_package("pyarrow"):
        raise QGenError("Parquet needs pyarrow: run pip install '.[parquet]' in a clone of spacy-qgen.")


def parquet_rows(source: str, is_whole: bool = False) -> Iterator[Row]:
    """Only with `is_whole` are the columns read that no document has."""
    check_installed()
    import pyarrow.parquet

    try:
        opened = io.BytesIO(read_bytes(source)) if source == STDIN else open(source, "rb")  # noqa: SIM115
        with opened, pyarrow.parquet.ParquetFile(opened, buffer_size=1 << 20, pre_buffer=False) as file:
            names = {name.strip().lower(): name for name in file.schema_arrow.names}
            if "text" not in names:
                raise QGenError(f'{source}: no column is named "text". It has {list(names.values())!r:.80}.')
            wanted = {key: name for key, name in names.items() if is_whole or key in FIELDS}
            batches = file.iter_batches(ROWS, columns=list(wanted.values()))
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                fields = {key: _plain(row[name]) for key, name in wanted.items()}
                yield Row(source, number, fields, names=[name.strip() for name in row])
    except (OSError, UnicodeError, pyarrow.ArrowException) as error:
        raise QGenError(f"{source}: cannot be read as Parquet: {first_line(error)}") from error


def _plain(value: Any) -> Any:
    """Databases export their keys in these types."""
    if isinstance(value, Decimal) and value == int(value):
        return int(value)
    return str(value) if isinstance(value, Decimal | UUID) else value
