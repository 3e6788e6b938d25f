"""The elements of a page that are not its text, each with the name under which it is counted."""

import regex
from bs4 import Tag

from .document import CAPTIONS, FURNITURE, HIDDEN

NEVER_TEXT = frozenset({
    "title", "script", "style", "noscript", "template", "svg", "iframe", "select", "textarea", "rt", "rp",
})  # fmt: skip
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_HIDDEN_TAGS = frozenset({"s", "del", "strike"})
_FURNITURE_TAGS = frozenset({"nav", "footer", "dialog", "button", "label", "address"})
_ROLES = regex.compile(
    r"navigation|banner|contentinfo|complementary|search|menu\w*|\w*dialog"
    r"|(?:doc-)?(?:toc|index|landmarks|colophon|imprint|copyright-page|bibliography)"
)
_NAMED = regex.compile(
    r"(?i)(?:(?:site|page|main|top|left|right|mw|print|cookie|gdpr|jp)[-_]?)?"
    r"(?:nav(?:bar|box|igation)?|menu|footer|side-?bar|breadcrumbs?|cookies?|consent|ads?|advert(?:isement)?"
    r"|share|social|newsletter|comments|toc|references|reflist|hatnote|infobox|related|see-?also|read-?more)"
    r"(?:[-_]?(?:bar|banner|notice|popup|links|list|box|posts|articles|area|section|container|wrapper))?"
    r"|onetrust-.*|Cybot.*"
)
_MARK_NAMES = regex.compile(
    r"(?:mw-)?editsection|headerlink|MathJax_Preview|(?:doc-)?(?:noteref|backlink|pagebreak)|pagenum"
    r"|footnote-(?:ref|reference|back)"
)
_SPOKEN = frozenset({"sr-only", "visually-hidden", "screen-reader-text"})
_CAPTIONS = frozenset({"caption", "thumbcaption", "wp-caption-text"})
_INLINE = frozenset({"a", "span", "em", "strong", "b", "i", "code", "sup"})


def why_left_out(tag: Tag, is_page: bool) -> str | None:
    """Only a web page is judged by the names of its parts."""
    classes = tag.get_attribute_list("class")
    # Another class may show it on a wide screen, as "md:block" does.
    is_named_hidden = {"hidden", "d-none"} & set(classes) and not regex.search(r":|d-\w+-", " ".join(classes))
    is_hidden = is_named_hidden or tag.get("hidden") not in (None, "until-found")
    if is_hidden or tag.name in _HIDDEN_TAGS:
        return HIDDEN
    if _SPOKEN & set(classes) and any(map(str.isalpha, tag.get_text())):
        return HIDDEN  # but not the unseen slash of a stacked fraction
    if tag.name == "figcaption" or _CAPTIONS & set(classes):
        following = tag.find_next_sibling()
        return None if following and following.name == "table" else CAPTIONS
    is_furniture = tag.name in _FURNITURE_TAGS or any(map(_ROLES.fullmatch, _roles(tag)))
    if is_page and tag.name in ("header", "aside"):  # inside an article, they are its title and its boxes
        return FURNITURE if is_furniture or not tag.find_parent(["main", "article", "section"]) else None
    if is_furniture or (is_page and _is_named_furniture(tag)):
        return FURNITURE if tag.name in _FURNITURE_TAGS or not is_wrapper(tag) else None
    return None


def is_wrapper(tag: Tag) -> bool:
    """What holds the whole page may be named after a part of it, or be hidden until a script has run."""
    return tag.name in ("html", "body", "main") or bool(tag.find(["main", "article", "h1"]))


def is_a_mark(tag: Tag) -> bool:
    """A footnote's number, the way back from it, a printed page's number or a heading's "¶"."""
    if any(map(_MARK_NAMES.fullmatch, [*tag.get_attribute_list("class"), *_roles(tag)])):
        return True
    if tag.name != "a" or "#" not in (target := str(tag.get("href", ""))):
        return False
    before = tag.previous_sibling
    is_glued = isinstance(before, str) and regex.search(r"[\w.,;:”]$", before[-1:])
    is_note = is_glued or regex.search(r"(?i)#.*(?:fn|ftn|edn|note|cite)", target)
    return bool(regex.fullmatch(r"\W*\d*\W*" if is_note else r"[\W\p{M}]+", tag.get_text()))


def _roles(tag: Tag) -> list[str]:
    return f"{tag.get('role', '')} {tag.get('epub:type', '')}".split()


def _is_named_furniture(tag: Tag) -> bool:
    if tag.name in _INLINE or tag.name in HEADINGS:
        return False
    if any(map(_NAMED.fullmatch, tag.get_attribute_list("class"))):
        return True
    name = str(tag.get("id", ""))
    if not _NAMED.fullmatch(name):
        return False
    # Sphinx and pandoc name a section after its heading. Readers' comments have one too.
    is_section = tag.name in ("section", "p") or "section" in tag.get_attribute_list("class")
    heading = tag.find(HEADINGS)
    is_titled = heading and name.replace("-", " ").lower() in heading.get_text().lower()
    return not (is_section or is_titled) or bool(tag.select_one(".comment, .comments, .comment-list"))
