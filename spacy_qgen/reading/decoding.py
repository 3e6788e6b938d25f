"""From a file to its text, a block of whole lines at a time."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

import regex
from bs4.dammit import EncodingDetector, UnicodeDammit

from ..errors import QGenError

STDIN = "-"
_BLOCK_BYTES = 1 << 20
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")  # any other would be a guess


def read_blocks(name: str) -> Iterator[str]:
    encodings: set[str] = set()
    with _opened(name) as file:
        while block := file.read(_BLOCK_BYTES):
            is_wide = block.startswith((b"\xff\xfe", b"\xfe\xff"))  # UTF-16 cannot be cut at a byte
            block += file.read() if is_wide else file.readline()
            text, encoding = _decode(block, name)
            encodings |= set() if block.isascii() else {encoding}
            if len(encodings) > 1 or (encoding == "windows-1252" and regex.search("Ã[\xa0-\xbf]|â€", text)):
                raise QGenError(f"{name}: this mixes UTF-8 with another encoding. Save all of it as UTF-8.")
            yield text


def read_text(name: str) -> str:
    return "".join(read_blocks(name))


def read_bytes(name: str) -> bytes:
    with _opened(name) as file:
        return file.read()


def decode_page(data: bytes, name: str) -> str:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    legacy = "windows-1252" if declared in (None, "iso-8859-1") else str(declared)  # as browsers read it
    return UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb") as file:
            yield file
    except OSError as error:
        raise QGenError(f"{name}: {error.strerror}.") from error


def _decode(data: bytes, name: str) -> tuple[str, str]:
    """By its byte-order mark, or as UTF-8, or as Windows-1252, with "\\n" for every line end."""
    if not data.lstrip(_BYTE_ORDER_MARKS):
        return "", "utf-8"
    dammit = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = dammit.unicode_markup or ""
    if dammit.original_encoding not in _ENCODINGS or dammit.contains_replacement_characters:
        raise QGenError(f"{name}: this is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    if text.count("\0") > 1 + len(text) / 20:
        raise QGenError(f"{name}: this is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.")
    return io.StringIO(text, newline=None).read(), dammit.original_encoding
