"""HTML input: a page's own prose."""

from ..errors import QGenError
from .decoding import decode_page
from .document import Document
from .prose import Prose


def read_html(data: bytes, source: str) -> Document:
    prose = Prose(decode_page(data, source), is_page=True)
    if not (text := prose.text):
        raise QGenError(
            f"{source}: the page has no text. If a script writes it, save the page from a browser."
        )
    return Document(source, text, left_out=prose.left_out)
