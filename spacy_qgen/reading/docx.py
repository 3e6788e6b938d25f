"""Word input. Mammoth takes the text as it reads with its changes accepted, less headers and comments."""

import io

import mammoth

from ..errors import QGenError
from .document import Document
from .html import prose_of

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name^='toc '] => !
p[style-name='Caption'] => !
p[style-name='Bibliography'] => !
"""
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in, and what a .doc is


def read_docx(data: bytes, source: str) -> Document:
    if data.startswith(_COMPOUND_FILE):
        raise QGenError(
            f"{source}: this has a password, or is an old .doc. Save it as .docx, with no password."
        )
    try:
        html = mammoth.convert_to_html(io.BytesIO(data), style_map=_STYLES, convert_image=lambda image: [])
    except Exception as error:  # it passes on whatever its zip and XML readers raise
        raise QGenError(f"{source}: this is not a Word document, or it is damaged.") from error
    if not (text := prose_of(html.value)):
        raise QGenError(f"{source}: the document has no text. If it holds scanned pages, run OCR on them.")
    return Document(source, text)
