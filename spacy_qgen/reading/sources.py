"""From files to documents, each by the reader of its format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import regex

from ..errors import QGenError
from ..limits import MAX_CHARS, check_length
from .csv import plain_rows, table_rows
from .decoding import read_blocks, read_bytes
from .document import Document
from .docx import read_docx
from .epub import read_epub
from .html import read_html
from .jsonl import jsonl_rows
from .pages import Pages, PagesError
from .parquet import parquet_rows
from .pdf import read_pdf
from .pptx import read_pptx
from .rows import Row, from_row, with_columns
from .spool import Spool

_ROW_READERS: dict[str, Callable[[Iterable[str], str], Iterator[Row]]] = {
    "jsonl": jsonl_rows,
    "csv": table_rows,
}
_BYTE_READERS = {"pdf": read_pdf, "docx": read_docx, "pptx": read_pptx, "epub": read_epub, "html": read_html}
_NO_PLAIN_TEXT = regex.compile(r"(?i)\s*(?:(?P<RTF>\{\\rtf)|(?P<PDF>%PDF-)|(?P<HTML><(?:!doctype )?html\b))")
INPUT_FORMATS = ("text", "markdown", *_ROW_READERS, "parquet", *_BYTE_READERS)
ENDINGS = {
    ".txt": "text", ".text": "text", ".md": "markdown", ".markdown": "markdown",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv",
    ".parquet": "parquet", ".pdf": "pdf", ".docx": "docx", ".pptx": "pptx", ".epub": "epub",
    ".html": "html", ".htm": "html", ".xhtml": "html",
}  # fmt: skip


def read_documents(
    files: Sequence[str],
    input_format: str | None,
    is_markdown: bool = False,
    pages: str | None = None,
    keeps_columns: bool = False,
) -> Spool[Document]:
    """A file that cannot be read becomes a document with an error, unless no file can be read.

    With `is_markdown`, that is what plain text and the text of rows are. `pages`, such as "3-7", are kept
    of each file. With `keeps_columns`, a row's document has its other fields too.
    """
    if input_format not in (None, *INPUT_FORMATS):
        raise QGenError(f"Unknown input format {input_format!r}: choose from {', '.join(INPUT_FORMATS)}.")
    wanted = None if pages is None else Pages(str(pages))
    documents = Spool[Document]()
    failures = []
    for name in files:
        before = len(documents)
        try:
            documents.extend(_read(name, input_format, is_markdown, wanted, keeps_columns))
            if len(documents) > before:
                continue
            if not name.lower().endswith(".parquet"):
                raise QGenError(f"{name}: the file has no rows.")
            failures.append(f"{name}: the file has no rows.")  # Spark writes such parts beside others
        except PagesError:
            raise
        except (QGenError, MemoryError) as error:
            is_known = isinstance(error, QGenError)
            failures.append(str(error) if is_known else f"{name}: there is not enough memory to read it.")
            documents.extend([Document(name, error=failures[-1])])
    if len(failures) == len(files):
        raise QGenError(failures[0])
    return documents


def read_rows(name: str, wanted: Sequence[str]) -> list[Row]:
    """The rows of a JSONL file, or of a CSV file whose header has one of the `wanted` columns."""
    kind = ENDINGS.get(Path(name).suffix.lower())
    if kind not in _ROW_READERS:
        raise QGenError(f"{name}: expected a file that ends in .jsonl, .json, .csv or .tsv.")
    blocks = read_blocks(name)
    rows = list(jsonl_rows(blocks, name) if kind == "jsonl" else table_rows(blocks, name, wanted))
    if not rows:
        raise QGenError(f"{name}: the file has no rows.")
    return rows


def _read(
    name: str, input_format: str | None, is_markdown: bool, pages: Pages | None, keeps_columns: bool
) -> Iterable[Document]:
    ending = Path(name).suffix.lower()
    if not input_format and ending not in ENDINGS and regex.fullmatch(r"\.[a-z]\w*", ending):
        raise QGenError(
            f"{name}: {ending} files are not read. Save it as text, Markdown, PDF, DOCX, PPTX, EPUB, HTML, "
            "JSONL or CSV, or name its format with --input-format."
        )
    kind = input_format or ENDINGS.get(ending)
    if pages and kind not in ("pdf", "pptx"):
        raise PagesError(f"{name} has no pages to choose from: only PDF and PowerPoint files have them.")
    document_of = partial(with_columns if keeps_columns else from_row, is_markdown=is_markdown)
    if kind == "parquet":
        return map(document_of, parquet_rows(name, keeps_columns))
    if kind in _BYTE_READERS:
        document = _BYTE_READERS[kind](read_bytes(name), name)
        return [_within_limit(pages.of(document) if pages else document)]
    blocks = read_blocks(name)
    text = next(blocks, "")
    kind = kind or ("jsonl" if regex.match(r'\s*(?:\[\s*)?\{\s*"', text) else "text")
    if kind in _ROW_READERS:
        rows = plain_rows if keeps_columns and kind == "csv" else _ROW_READERS[kind]
        return map(document_of, rows(chain([text], blocks), name))
    if not input_format and kind == "text" and (other := _NO_PLAIN_TEXT.match(text)):
        raise QGenError(
            f"{name}: this is {other.lastgroup}, not plain text. Save it as text, or name its format with "
            "--input-format."
        )
    while len(text) <= MAX_CHARS and (block := next(blocks, None)) is not None:
        text += block
    return [_within_limit(Document(name, text, is_markdown=is_markdown or kind == "markdown"))]


def _within_limit(document: Document) -> Document:
    try:
        check_length(len(document.text))
    except QGenError as error:
        raise QGenError(f"{document.id}: {error}") from None
    return document
