"""From documents to titled chunks. A chunk is a stretch of its document's text, letter for letter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath
from typing import Any

import regex

from ..reading.clean import CleanText
from ..reading.document import Document, Id
from ..text.edits import Edit, Edited
from ..text.marks import CODE
from .parts import Part, parts_of

CHUNK_SIZE = 1500  # characters
_TITLE_LINE = regex.compile(r"""(?m)^title:[ \t]*(["']?)(?P<title>.+?)\1\s*$""")


@dataclass(frozen=True)
class Chunk:
    id: Id
    title: str
    text: str
    document: Id
    start: int = 0  # in the document's text
    is_markdown: bool = False
    columns: Mapping[str, Any] = field(default_factory=dict)  # the other fields of its row

    @property
    def titled(self) -> str:
        """As a retriever indexes it."""
        return f"{self.title}\n{self.text}".lstrip()


def chunks_of(documents: Iterable[Document], size: int | None = None) -> Iterator[Chunk]:
    """A row is a chunk already, and is cut only where it is longer than a `size` that is given."""
    for document in documents:
        columns = document.columns or {}
        title = next((str(value or "") for name, value in columns.items() if name.lower() == "title"), "")
        if document.columns is None:
            yield from _cut(document, _name_of(document.id), size or CHUNK_SIZE)
        elif size and len(document.text) > size:
            yield from _cut(document, title, size)
        else:
            yield Chunk(document.id, title, document.text, document.id, 0, document.is_markdown, columns)


def _name_of(file: Id) -> str:
    name = " ".join(regex.findall(r"[^\s_-]+", PurePath(str(file)).stem))
    return name[:1].upper() + name[1:]


def _cut(document: Document, name: str, size: int) -> Iterator[Chunk]:
    text = _with_code(document)
    parts = list(parts_of(text, document.is_markdown, size))
    position = 0
    if parts and parts[0].kind == "front_matter":
        position = parts.pop(0).end
        name = found["title"] if (found := _TITLE_LINE.search(text, 0, position)) else name
    groups = list(_groups(parts, size))
    # From cut to cut, so that what is no part, such as a link's definition, is in a chunk too.
    cuts = pairwise([position, *(group[0].start for group in groups[1:]), len(text)])
    above = {0: name}
    for number, (group, (start, end)) in enumerate(zip(groups, cuts, strict=False), 1):
        for part in (each for each in group if each.kind == "heading"):
            is_title = part is parts[0] and part.level == 1 and document.columns is None
            above = {level: each for level, each in above.items() if level < part.level and not is_title}
            above[0 if is_title and not _is_one_of_many(parts) else part.level] = _words(document, text, part)
        own = regex.sub(r"\A\s*\n", "", text[start:end])
        title = " > ".join(dict.fromkeys(filter(None, above.values())))
        place = (document.id, end - len(own), document.is_markdown, document.columns or {})
        yield Chunk(f"{document.id}#{number}", title, own.rstrip(), *place)


def _is_one_of_many(parts: Sequence[Part]) -> bool:
    """Whether the first heading is that of a chapter, and not of the whole document."""
    return any(part.level == 1 for part in parts[1:])


def _with_code(document: Document) -> str:
    """A reader leaves a mark for each code block of a page, and a retriever needs the code."""
    edits = []
    for start, code in document.code:
        fence = "`" * max(3, 1 + max(map(len, regex.findall("`+", code)), default=0))
        edits.append(Edit(start, start + len(CODE), f"{fence}\n{code}\n{fence}"))
    return Edited(document.text, edits).text


def _words(document: Document, text: str, heading: Part) -> str:
    own = Document("", text[heading.start : heading.end], is_markdown=document.is_markdown)
    return " ".join(CleanText(own).text.lstrip("#").split())


def _groups(parts: Sequence[Part], size: int) -> Iterator[list[Part]]:
    """A heading stays with what follows it, and code or a table with the words that lead to it."""
    group: list[Part] = []
    for part in parts:
        has_body = group and group[-1].kind != "heading"
        is_same_table = group and part.kind == group[-1].kind == "table"  # HTML with blank lines in it
        if has_body and part.kind == "heading":
            yield group
            group = []
        elif has_body and part.end - group[0].start > size and not is_same_table:
            is_led = part.kind != "text" and group[-1].kind == "text"
            if not is_led or (len(group) > 1 and group[-2].kind != "heading"):
                yield group[:-1] if is_led else group
                group = group[-1:] if is_led else []
        group.append(part)
    if group:
        yield group
