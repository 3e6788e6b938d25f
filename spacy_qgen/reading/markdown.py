"""Markdown input: the edits that leave only its prose, headings and list items."""

import html
from collections.abc import Iterator
from itertools import accumulate

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..text.edits import Edit

_ASIDE = regex.compile(
    r"""(?mx)
      \A(---|\+\+\+)[ \t]*\n (?: (?: [\w-]+[ ]?[:=].* | [ \t\#\[-].* )? \n )+? \1[ \t]*$  # front matter
    | ~~[^~\n]+~~  # what is struck out no longer holds
    | \[\^[\w-]+\]:?  # the mark of a footnote
    """
)
_AFTER_LINK = regex.compile(r"[^\]]*\](\((?:[^()]|(?1))*\)|\[[^\]]*\])?")
_AFTER_IMAGE = regex.compile(r"[^!]*!" + _AFTER_LINK.pattern)
_HTML_PART = regex.compile(
    r"<!--.*?-->|<(script|style|pre)\b.*?</\1>|<[/!]?[a-zA-Z][^<>]*>"
    r"|(?P<text_special>&\#?\w+;)|(?P<text>[^<&\s]+|[<&])|(?P<space>\s+)",
    regex.S,
)
_BETWEEN_DIGITS = regex.compile(r"(?<=\d)\*+(?=\d)")
_CODE_PART = regex.compile(r"(?P<text>\S+)|(?P<space>\s+)")
_BREAKING_TAG = regex.compile(r"</?(?:br|p|div|li|t[dhr]|h\d|summary)\b")


def strip_asides(source: str) -> Iterator[Edit]:
    """What CommonMark would read as text, though it is none of the document's."""
    return (Edit(*match.span(), "") for match in _ASIDE.finditer(source))


def strip_markup(source: str) -> Iterator[Edit]:
    """Replace what stands between the runs of text. Code blocks and images go with it."""
    position = 0
    for start, end, lead, text in _runs(source):
        if start > position or lead:
            yield Edit(position, start, lead)
        if text != source[start:end]:
            yield Edit(start, end, text)
        position = end
    yield Edit(position, len(source), "")


def _runs(source: str) -> Iterator[tuple[int, int, str, str]]:
    """Each run of text: its span, the plain text that leads to it, and its own."""
    # Without `text_join`, an escape or an entity is a token of its own that knows its source.
    parser = MarkdownIt("commonmark").enable("table").disable("text_join")
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    position, lead, in_item = 0, "", 0
    for block in parser.parse(source):
        in_item += {"list_item_open": 1, "list_item_close": -1}.get(block.type, 0)
        if block.type in ("heading_open", "thead_open"):
            lead = "\n\n# "
        elif block.type == "paragraph_open" or (block.type == "tr_open" and lead != "\n\n# "):
            lead = "\n\n- " if in_item or block.type == "tr_open" else "\n\n"
        elif block.type in ("th_close", "td_close"):
            lead = lead or ", "
        elif block.map and block.type in ("inline", "html_block"):
            position, limit = max(position, line_starts[block.map[0]]), line_starts[block.map[1]]
            if block.type == "html_block":
                lead = "\n\n"
            for child in _inline_tokens(block):
                start, position, text = _place(child, source, position, limit)
                if start is None:
                    lead += text
                else:
                    yield start, position, lead, text
                    lead = ""


def _place(token: Token, source: str, position: int, limit: int) -> tuple[int | None, int, str]:
    """An inline token's start and end in the source, and its text. Markup has no start."""
    if token.type == "space":
        return None, position, " "
    if token.type in ("softbreak", "hardbreak"):
        at_hyphen = regex.fullmatch(r"\w-", source[position - 2 : position])
        return None, source.find("\n", position, limit) + 1 or position, "" if at_hyphen else " "
    if token.type.startswith(("em_", "strong_")) and (stars := _BETWEEN_DIGITS.match(source, position)):
        return position, stars.end(), stars[0]  # 2*3*4 must not become 234
    if token.type == "image" or (token.type == "link_close" and token.markup != "autolink"):
        match = (_AFTER_IMAGE if token.type == "image" else _AFTER_LINK).match(source, position, limit)
        return None, match.end() if match else position, ""
    written = token.markup if token.type == "text_special" else token.content
    if not written:
        return None, position, ""
    start = source.find(written, position, limit)
    if start < 0:  # the parser changed it, as it does a tag that wraps inside a quotation
        return None, position, "" if token.type == "html_inline" else token.content
    if token.type == "html_inline":
        return None, start + len(written), _text_of_tag(written)
    return start, start + len(written), token.content


def _text_of_tag(tag: str) -> str:
    if tag == "<sup>":
        return "^"  # 10<sup>2</sup> must not become 102
    return " " if _BREAKING_TAG.match(tag) else ""


def _inline_tokens(block: Token) -> Iterator[Token]:
    """HTML blocks and code spans come word by word, since the parser changes their spaces."""
    if block.type == "html_block":
        yield from _parts(_HTML_PART, block.content)
    for child in block.children or ():
        yield from _parts(_CODE_PART, child.content) if child.type == "code_inline" else [child]


def _parts(pattern: regex.Pattern[str], text: str) -> list[Token]:
    tokens = []
    for part in pattern.finditer(text):
        content = html.unescape(part[0]) if part.lastgroup == "text_special" else part[0]
        tokens.append(Token(part.lastgroup or "html_inline", "", 0, content=content, markup=part[0]))
    return tokens
