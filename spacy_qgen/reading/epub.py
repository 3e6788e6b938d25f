"""EPUB input: a zip of pages, with a list that gives their order."""

import posixpath
from collections import Counter
from urllib.parse import unquote

import regex

from ..errors import QGenError
from ..limits import check_length
from .archive import Archive, opened, parse
from .decoding import decode_page
from .document import Document
from .prose import Prose

_ENCRYPTION = "META-INF/encryption.xml"
_NO_CHAPTER = ("toc", "cover", "index", "copyright-page", "colophon", "loi", "lot")
# XHTML closes an empty element in its opening tag, where HTML would leave it open.
_SELF_CLOSED = regex.compile(r"<(?!br\b)([\w:]+)((?:\s[^<>]*)?)/>")


def read_epub(data: bytes, source: str) -> Document:
    text, bold, code, left_out = "", [], [], Counter[str]()
    with opened(data, source, "an EPUB book", ".epub") as archive:
        chapters, left_out["covers and tables of contents"] = _chapters(archive)
        sheets = (archive.read(name) for name in archive.names if name.endswith(".css"))
        sheet = "".join(each.decode("utf-8", "replace") for each in sheets)
        for name, page in [(name, archive.read(name)) for name in chapters]:
            prose = Prose(_SELF_CLOSED.sub(r"<\1\2></\1>", decode_page(page, name)), sheet=sheet)
            left_out += prose.left_out
            text += "\n\n" * bool(text and prose.line)
            bold += prose.bold(len(text))
            code += prose.code(len(text))
            text += prose.text
            check_length(len(text))
    if not text:
        raise QGenError(f"{source}: the book has no text. If its pages are pictures, run OCR on them.")
    return Document(source, text, left_out=left_out, bold=bold, code=code)


def _chapters(archive: Archive) -> tuple[list[str], int]:
    """Their names in reading order, and the count of the other pages."""
    path = next(parse(archive.read("META-INF/container.xml")).iter("{*}rootfile")).attrib["full-path"]
    package = parse(archive.read(path))

    def name_of(href: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href.partition("#")[0])))

    items = {each.get("id"): each for each in package.iter("{*}item")}
    spine = [items[each.get("idref")] for each in package.iter("{*}itemref")]
    guide = (each.get("href", "") for each in package.iter("{*}reference") if each.get("type") in _NO_CHAPTER)
    others = {name_of(href) for href in guide if "#" not in href}
    pages = [each for each in spine if "html" in each.get("media-type", "html")]
    names = [name for each in pages if (name := name_of(each.attrib["href"])) not in others]
    if _ENCRYPTION in archive.names:  # it may list only fonts
        locked = parse(archive.read(_ENCRYPTION)).iter("{*}CipherReference")
        if {unquote(each.get("URI", "")) for each in locked} & {*names}:
            raise QGenError("The book is locked by DRM. Use a copy without it.")
    return names, len(spine) - len(names)
