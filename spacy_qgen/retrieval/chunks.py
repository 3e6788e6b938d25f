"""From documents to titled chunks. A chunk is a stretch of its document's text, letter for letter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath
from typing import Any

import regex

from ..lang.base import LanguageRules
from ..lang.catalog import rules_for
from ..lang.detect import language_of
from ..reading.clean import CleanText
from ..reading.dialects import front_matter
from ..reading.document import Document, Id
from ..text.edits import Edit, Edited
from ..text.marks import CODE
from .parts import Part, code_in, parts_of

CHUNK_SIZE = 1500  # characters
_TITLE_LINE = regex.compile(r"""(?m)^title ?[:=][ \t]*+(["']?)(?P<title>[^>|\s].*?)\1\s*$""")


@dataclass(frozen=True)
class Chunk:
    id: Id
    title: str
    text: str
    document: Id
    start: int = 0  # in the document's text
    is_markdown: bool = False
    columns: Mapping[str, Any] = field(default_factory=dict)  # the other fields of its row
    language: str = "en"

    @property
    def lang(self) -> LanguageRules:
        return rules_for(self.language)

    @property
    def titled(self) -> str:
        """As a retriever indexes it."""
        return f"{self.title}\n{self.text}".lstrip()


def chunks_of(
    documents: Iterable[Document], size: int | None = None, language: str | None = None
) -> Iterator[Chunk]:
    """Each is in its document's language, unless one is given for all."""
    for document in documents:
        code = language or language_of(_prose_of(document)).code
        yield from (replace(each, language=code) for each in _chunks(document, size))


def _prose_of(document: Document) -> str:
    """Code is English in any manual."""
    blocks = code_in(document.text, document.is_markdown) if "```" in document.text else ()
    return Edited(document.text, [Edit(start, end, " ") for start, end, _ in blocks]).text


def _chunks(document: Document, size: int | None) -> Iterable[Chunk]:
    """A row is a chunk already, and is cut only where it is longer than a `size` that is given."""
    columns = document.columns or {}
    title = next((str(value or "") for name, value in columns.items() if name.lower() == "title"), "")
    if document.columns is None:
        return _cut(document, _name_of(document.id), size or CHUNK_SIZE)
    if size and len(document.text) > size:
        return _cut(document, title, size)
    return [Chunk(document.id, title, document.text, document.id, 0, document.is_markdown, columns)]


def _name_of(file: Id) -> str:
    name = " ".join(regex.findall(r"[^\s_-]+", PurePath(str(file)).stem))
    return name[:1].upper() + name[1:]


def _cut(document: Document, name: str, size: int) -> Iterator[Chunk]:
    whole = _with_code(document)
    head = front_matter(whole) if document.is_markdown else ""
    text = whole[len(head) :]
    parts = list(parts_of(text, document.is_markdown, size))
    first = next((each for each in parts if each.kind == "heading"), None)
    fallback = name
    if found := _TITLE_LINE.search(head):
        name = found["title"]
    elif first and first.level == 1 and document.columns is None:
        name = ""  # it has a better one than its file's
    groups = list(_groups(parts, size))
    # From cut to cut, so that what is no part, such as a link's definition, is in a chunk too.
    cuts = pairwise([0, *(group[0].start for group in groups[1:]), len(text)])
    above = {0: name}
    for number, (group, (start, end)) in enumerate(zip(groups, cuts, strict=False), 1):
        for part in (each for each in group if each.kind == "heading"):
            above = {level: each for level, each in above.items() if level < part.level}
            above[part.level] = _words(document, text, part)
        own = regex.sub(r"\A\s*\n", "", text[start:end])
        yield Chunk(
            id=f"{document.id}#{number}",
            title=" > ".join(dict.fromkeys(filter(None, above.values()))) or fallback,
            text=own.rstrip(),
            document=document.id,
            start=len(head) + end - len(own),
            is_markdown=document.is_markdown,
            columns=document.columns or {},
        )


def _with_code(document: Document) -> str:
    """A reader leaves a mark for each code block of a page, and a retriever needs the code."""
    edits = []
    for start, code in document.code:
        fence = "`" * max(3, 1 + max(map(len, regex.findall("`+", code)), default=0))
        edits.append(Edit(start, start + len(CODE), f"{fence}\n{code}\n{fence}" if code.strip() else ""))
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
            lead = [group.pop()] if part.kind in ("code", "table") and group[-1].kind == "text" else []
            if group and group[-1].kind != "heading":
                yield group
                group = []
            group += lead
        group.append(part)
    if group:
        yield group
