"""The records in a public data set's file, whatever holds them."""

import csv
import gzip
import io
import json
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

DAMAGE = (
    ValueError,
    EOFError,
    ElementTree.ParseError,
    csv.Error,
    gzip.BadGzipFile,
    tarfile.TarError,
    zipfile.BadZipFile,
)


def read_records(path: Path, has_tabs: bool = False) -> Iterator[Any]:
    """Of a CSV, XML, JSON or JSONL file, gzipped or not, or of SciQ's or ATOMIC's archive.

    With `has_tabs`, a file that is neither CSV nor XML holds lines of tab-separated fields.
    """
    if path.suffix == ".zip":
        yield from json.loads(zipfile.Path(path, "SciQ dataset-2 3/test.json").read_bytes())
        return
    if path.suffix == ".tgz":
        yield from _table_in(path, "v4_atomic_trn.csv")
        return
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
        if ".csv" in path.suffixes:
            yield from csv.DictReader(file)
        elif ".xml" in path.suffixes:
            yield from ElementTree.parse(file).getroot()
        elif has_tabs:
            yield from (line.rstrip("\r\n").split("\t") for line in file if line.strip())
        else:
            # Line by line where that works, since a shard of Natural Questions unpacks to gigabytes.
            try:
                values = [json.loads(file.readline())]
            except ValueError:
                file.seek(0)
                values = [json.load(file)]
            yield from values[0] if isinstance(values[0], list) else values
            yield from (json.loads(line) for line in file if line.strip())


def _table_in(path: Path, name: str) -> Iterator[dict[str, str]]:
    with tarfile.open(path) as archive:
        members = {Path(member.name).name: member for member in archive}
        if name not in members or (file := archive.extractfile(members[name])) is None:
            raise ValueError(f"the archive has no {name}.")
        yield from csv.DictReader(io.TextIOWrapper(file, encoding="utf-8", newline=""))
