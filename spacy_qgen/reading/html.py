"""HTML input: a page's own prose."""

from ..errors import QGenError
from ..limits import MAX_PAGE, MAX_TAGS
from .decoding import decode_page
from .document import Document
from .prose import Prose


def read_html(data: bytes, source: str) -> Document:
    if len(data) > MAX_PAGE or data.count(b"<") > MAX_TAGS:
        limits = f"{MAX_PAGE // 10**6} MB or {MAX_TAGS:,} tags"
        raise QGenError(f"{source}: the page has over {limits}, the limit. Split it.")
    prose = Prose(decode_page(data, source), is_page=True)
    if not (text := prose.text):
        raise QGenError(
            f"{source}: the page has no text. If a script writes it, save the page from a browser."
        )
    return Document(source, text, left_out=prose.left_out, bold=prose.bold(), code=prose.code())
