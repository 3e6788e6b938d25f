"""HTML input: a page's own prose, as plain text with headings and list items."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex
from bs4 import BeautifulSoup, NavigableString, Tag

from ..errors import QGenError
from .decoding import decode_page
from .document import Document
from .superscripts import raised

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_ITEMS = frozenset({"li", "tr"})
_BLOCKS = _HEADINGS | _ITEMS | {
    "p", "div", "section", "article", "main", "aside", "header", "body", "blockquote", "ul", "ol", "dl", "dt",
    "dd", "table", "details", "summary", "center", "fieldset", "[document]",
}  # fmt: skip
_NO_PROSE = frozenset({
    "title", "script", "style", "noscript", "template", "svg", "iframe", "pre", "nav", "footer", "dialog",
    "button", "select", "textarea", "label", "figcaption", "caption", "address", "s", "del", "strike",
    "annotation", "rt",
})  # fmt: skip
_ROLES = regex.compile(
    "navigation|banner|contentinfo|complementary|search|menu|dialog|doc-(?:noteref|backlink|pagebreak|biblio|toc)"
)
_NAMED = regex.compile(
    r"(?i)(?:(?:site|page|main|top|left|right|mw|print)[-_]?)?"
    r"(?:nav(?:bar|box|igation)?|menu|footer|side-?bar|breadcrumbs?|cookies?|consent|ads?|advert(?:isement)?"
    r"|share|social|newsletter|comments|toc|editsection|references?|reflist|hatnote|infobox|headerlink"
    r"|caption|sr-only|visually-hidden)(?:[-_](?:bar|banner|notice|links|list|box|container|wrapper))?"
)
_HIDDEN = regex.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_MOSTLY = 0.8  # a block with this share of its letters in links, and no sentence, is a menu


class _Run(NamedTuple):
    text: str
    block: Tag
    is_link: bool = False
    is_raised: bool = False


def read_html(data: bytes, source: str) -> Document:
    if not (text := prose_of(decode_page(data, source))):
        raise QGenError(
            f"{source}: the page has no text. If a script writes it, save the page from a browser."
        )
    return Document(source, text)


def prose_of(markup: str) -> str:
    page = BeautifulSoup(f"<body>{markup}", "lxml")
    mains = [tag for tag in page.select("main, [role=main]") if tag.get_text(strip=True)]
    runs = _runs(mains[0] if len(mains) == 1 else page)
    blocks = (_block(list(own)) for _, own in groupby(runs, lambda run: id(run.block)))
    return "\n\n".join(filter(None, blocks))


def _runs(root: Tag) -> Iterator[_Run]:
    """Without recursion, since tags that are never closed nest without limit."""
    stack: list[tuple[object, _Run]] = [(child, _Run("", root)) for child in reversed(root.contents)]
    while stack:
        node, run = stack.pop()
        if type(node) is NavigableString:  # its subclasses are comments and the like
            yield run._replace(text=regex.sub(r"\s+", " ", node))
        elif isinstance(node, Tag) and not _is_furniture(node):
            if node.name == "br":
                yield run._replace(text="\n")
            elif node.name in ("td", "th"):
                yield run._replace(text="\t")
            run = _inside(node, run)
            stack += ((child, run) for child in reversed(node.contents))


def _inside(tag: Tag, run: _Run) -> _Run:
    # Word puts a paragraph into every cell, and Markdown into list items.
    is_only_paragraph = tag.name == "p" and run.block.name in _ITEMS and not _has_other_paragraph(tag)
    return _Run(
        "",
        tag if tag.name in _BLOCKS and not is_only_paragraph else run.block,
        run.is_link or (tag.name == "a" and tag.has_attr("href")),
        run.is_raised or tag.name == "sup",
    )


def _has_other_paragraph(tag: Tag) -> bool:
    return bool(tag.find_next_sibling("p") or tag.find_previous_sibling("p"))


def _is_furniture(tag: Tag) -> bool:
    if tag.name in _NO_PROSE or tag.has_attr("hidden") or _HIDDEN.search(str(tag.get("style", ""))):
        return True
    if tag.name in ("header", "aside"):  # inside an article, they are its title and its boxes
        return tag.find_parent(["main", "article", "section"]) is None
    names = (*tag.get_attribute_list("class"), tag.get("id") or "")
    is_named = any(_NAMED.fullmatch(str(name)) for name in names) or _ROLES.match(str(tag.get("role", "")))
    # A page's wrapper may be named after what it also holds.
    return bool(is_named) and tag.name not in ("html", "body") and not tag.find(["main", "article", "h1"])


def _block(runs: list[_Run]) -> str:
    text = ""
    for run in runs:
        if not run.is_raised:
            text += run.text
        elif not run.is_link:  # a raised link leads to a footnote
            text += raised(run.text, text[-20:])
    cells = (" ".join(cell.split()) for cell in regex.sub(r"\n\s*\n", "\0", text).split("\t"))
    text = ", ".join(filter(None, cells))
    name = runs[0].block.name
    letters = sum(map(str.isalnum, text))
    linked = sum(char.isalnum() for run in runs if run.is_link and not run.is_raised for char in run.text)
    if not letters or (linked >= _MOSTLY * letters and name not in _HEADINGS and not text.endswith(".")):
        return ""
    if name in _HEADINGS:
        return "# " + text.replace("\0", " ")
    # Two line breaks part paragraphs, in pages that are laid out by a table.
    paragraphs = [part.strip() for part in text.split("\0") if part.strip()]
    return "- " * (name in _ITEMS and len(paragraphs) == 1) + "\n\n".join(paragraphs)
