"""From the paths on a command line to documents."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import regex
from bs4 import UnicodeDammit

from ..errors import QGenError
from .document import Document, from_row
from .docx import read_docx
from .jsonl import jsonl_rows
from .pdf import read_pdf
from .rows import Row
from .table import table_rows
from .webpage import read_html

STDIN = "-"
_TEXT_READERS: dict[str, Callable[[str, str], Iterable[Document]]] = {
    "text": lambda text, source: [Document(source, text)],
    "markdown": lambda text, source: [Document(source, text, is_markdown=True)],
    "jsonl": lambda text, source: map(from_row, jsonl_rows(text, source)),
    "csv": lambda text, source: map(from_row, table_rows(text, source)),
}
_BYTE_READERS = {"pdf": read_pdf, "docx": read_docx, "html": read_html}
INPUT_FORMATS = (*_TEXT_READERS, *_BYTE_READERS)
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")  # any other would be a guess
_ENDINGS = {
    ".txt": "text", ".text": "text", ".md": "markdown", ".markdown": "markdown",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv",
    ".pdf": "pdf", ".docx": "docx", ".html": "html", ".htm": "html", ".xhtml": "html",
}  # fmt: skip


def find_files(paths: Sequence[str], *outputs: Path | None) -> tuple[list[str], list[str]]:
    """The files to read, and the files in folders that are of no known format."""
    files: list[str] = []
    skipped: list[str] = []
    for name in paths:
        path = Path(name)
        if name != STDIN and not path.exists():
            raise QGenError(f"{name}: no such file or folder.")
        if name == STDIN or not path.is_dir():
            if _is_output(path, outputs):
                raise QGenError(f"{name} is both input and output: choose another output file.")
            files.append(name)
            continue
        inside = [file for file in _walk(path) if not _is_output(file, outputs)]
        known = [str(file) for file in inside if file.suffix.lower() in _ENDINGS]
        if not known:
            raise QGenError(f"{name}: the folder has no file that ends in {', '.join(_ENDINGS)}.")
        files += known
        skipped += (str(file) for file in inside if file.suffix.lower() not in _ENDINGS)
    return files, skipped


def read_documents(files: Sequence[str], input_format: str | None) -> list[Document]:
    """A file that cannot be read becomes a document with an error, unless no file can be read."""
    documents: list[Document] = []
    failures = []
    for name in files:
        try:
            documents += _read(name, input_format)
        except QGenError as error:
            failures.append(error)
            documents.append(Document(name, error=str(error)))
    if len(failures) == len(files):
        raise failures[0]
    return documents


def read_rows(name: str, wanted: Sequence[str]) -> list[Row]:
    """The rows of a JSONL file, or of a CSV file whose header has one of the `wanted` columns."""
    kind = _ENDINGS.get(Path(name).suffix.lower())
    if kind not in ("jsonl", "csv"):
        raise QGenError(f"{name}: expected a file that ends in .jsonl, .json, .csv or .tsv.")
    text = read_text(name)
    rows = list(jsonl_rows(text, name) if kind == "jsonl" else table_rows(text, name, wanted))
    if not rows:
        raise QGenError(f"{name}: the file has no rows.")
    return rows


def read_text(name: str) -> str:
    return _decode(_read_bytes(name), name)


def _read_bytes(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes()
    except OSError as error:
        raise QGenError(f"{name}: {error.strerror}.") from error


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # Word keeps a hidden "~$" file beside a document that is open.
        if path.is_file() and not any(p.startswith((".", "~$")) for p in path.relative_to(folder).parts):
            yield path


def _is_output(path: Path, outputs: Sequence[Path | None]) -> bool:
    return path.exists() and any(each and each.is_file() and path.samefile(each) for each in outputs)


def _read(name: str, input_format: str | None) -> list[Document]:
    ending = Path(name).suffix.lower()
    if not input_format and ending not in _ENDINGS and regex.fullmatch(r"\.[a-z]\w*", ending):
        raise QGenError(
            f"{name}: {ending} files are not read. Save it as text, Markdown, PDF, DOCX, HTML, JSONL or CSV, "
            "or name its format with --input-format."
        )
    kind = input_format or _ENDINGS.get(ending)
    if kind in _BYTE_READERS:
        return [_BYTE_READERS[kind](_read_bytes(name), name)]
    text = read_text(name)
    guess = "jsonl" if regex.match(r'\s*(?:\[\s*)?\{\s*"', text) else "text"
    documents = list(_TEXT_READERS[kind or guess](text, name))
    if not documents:
        raise QGenError(f"{name}: the file has no rows.")
    return documents


def _decode(data: bytes, name: str) -> str:
    """By its byte-order mark, or as UTF-8, or as Windows-1252, with "\\n" for every line end."""
    if not data.lstrip(_BYTE_ORDER_MARKS):
        return ""
    dammit = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = dammit.unicode_markup or ""
    if dammit.original_encoding not in _ENCODINGS or dammit.contains_replacement_characters:
        raise QGenError(f"{name}: this is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    if dammit.original_encoding == "windows-1252" and regex.search("Ã[\xa0-\xbf]|â€", text):
        raise QGenError(f"{name}: this mixes UTF-8 with another encoding. Save all of it as UTF-8.")
    if text.count("\0") > 1 + len(text) / 20:
        raise QGenError(f"{name}: this is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.")
    return io.StringIO(text, newline=None).read()
