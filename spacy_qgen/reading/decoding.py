"""From a file to its text, a block at a time."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

import regex
import webencodings
from bs4.dammit import EncodingDetector, UnicodeDammit

from ..errors import QGenError

STDIN = "-"
_BLOCK_BYTES = 1 << 20
_MIXED = "this mixes UTF-8 with another encoding. Save all of it as UTF-8."


def read_blocks(name: str) -> Iterator[str]:
    """With "\\n" for every line end. A block may end inside a line, since a line may not fit in memory."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    were_utf8: set[bool] = set()
    with _opened(name) as file:
        # This only cuts the file between characters. Bytes that are not UTF-8 pass through it unchanged.
        chunks = iter(lambda: file.read(_BLOCK_BYTES), b"")
        for block in webencodings.iter_decode(chunks, "utf-8", "surrogateescape")[0]:
            text = _decode(block.encode("utf-8", "surrogateescape"), name, "strict")
            were_utf8 |= set() if block.isascii() else {text == block}
            if len(were_utf8) > 1:
                raise QGenError(f"{name}: {_MIXED}")
            yield newlines.decode(text)
    yield newlines.decode("", final=True)


def read_text(name: str) -> str:
    return "".join(read_blocks(name))


def read_bytes(name: str) -> bytes:
    with _opened(name) as file:
        return file.read()


def decode_page(data: bytes, name: str) -> str:
    """With U+FFFD for a byte that cannot be read."""
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    return _decode(data, name, "replace", webencodings.lookup(declared or ""))


def _decode(data: bytes, name: str, errors: str, declared: webencodings.Encoding | None = None) -> str:
    """By its byte-order mark, or as UTF-8, or as declared, or as Windows-1252."""
    # Latin-1 fits any bytes, so the library never guesses. On empty input it would log a warning.
    found = UnicodeDammit(data + b"\n", user_encodings=["utf-8", "latin1"]).original_encoding
    text, encoding = webencodings.decode(data, found if found == "utf-8" else declared or "latin1", errors)
    if text.count("\0") > 1 + len(text) / 20:
        raise QGenError(f"{name}: this is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.")
    if encoding.name == "windows-1252" and regex.search("Ã[\xa0-\xbf]|â€", text):
        raise QGenError(f"{name}: {_MIXED}")
    return text


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb") as file:
            yield file
    except OSError as error:
        raise QGenError(f"{name}: {error.strerror}.") from error
    except UnicodeError as error:
        raise QGenError(f"{name}: this is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.") from error
