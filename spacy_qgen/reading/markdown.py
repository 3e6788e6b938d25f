"""Markdown input: it is read as the HTML that it stands for, in which each word knows its place."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin

from ..text.edits import Edit
from .formulas.latex import read_latex
from .lines import Line
from .preformatted import is_prose
from .prose import PLACED, Prose

_AFTER_LINK = regex.compile(r"[^\]]*\](\((?:[^()]|(?1))*\)|\[[^\]]*\])?")
_AFTER_IMAGE = regex.compile(r"[^!]*!" + _AFTER_LINK.pattern)
_HTML_PART = regex.compile(
    r"(?s)(?P<markup><!--.*?-->|<(script|style)\b.*?</\2>|<[/!?]?[a-zA-Z][^<>]*>|\s+)|&\#?\w+;|[^<&\s]+|[<&]"
)
_BETWEEN_DIGITS = regex.compile(r"(?<=\d)\*+(?=\d)")
_OPENING_TAG = regex.compile(
    r"<(?!(?:br|hr|img|wbr|input|li|[abipqu]|em|strong|span|font|div|center)\b)([\w-]+)[^>]*(?<!/)>"
)
_DEEPEST = 200  # a list takes two levels for each of its own


@cache
def _parser() -> MarkdownIt:
    # Without `text_join`, an escape or an entity is a token of its own that knows its source.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).use(admon_plugin).use(deflist_plugin)
    return parser.enable(["table", "strikethrough"]).disable("text_join")


def markup_edits(source: str) -> tuple[list[Edit], Counter[str], list[tuple[int, int]]]:
    """The edits that leave only the prose, a count of what they leave out, and the prose's bold spans."""
    placer, blocks = _Placer(source), list(_blocks(source))
    for block in blocks:
        placer.place(block)
    prose = Prose(_parser().renderer.render(blocks, _parser().options, {}), spans=placer.spans)
    return list(_edits(source, prose.line)), prose.left_out, prose.bold()


def _blocks(source: str, first_line: int = 0) -> Iterator[Token]:
    blocks = _parser().parse(source)
    for before, block in zip([None, *blocks], blocks, strict=False):
        block.map = block.map and [line + first_line for line in block.map]
        if block.type == "code_block" and block.map and is_prose(block.content):
            yield from _blocks(regex.sub(r"(?m)^[ \t]+", "", block.content), block.map[0])
        elif block.type == "fence" and block.info.strip() == "math":
            yield Token("html_inline", "", 0, content=f"<p>{html.escape(read_latex(block.content))}</p>")
        elif not (before and before.type == "admonition_title_open" and " " not in block.content):
            yield block  # but not the label "Note"


class _Placer:
    """Turns each block's words into HTML that names their `spans`. The parser itself knows only lines."""

    def __init__(self, source: str) -> None:
        self.spans: dict[str, tuple[int, int]] = {}
        self._source = source
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        self._position = self._limit = 0

    def place(self, block: Token) -> None:
        if block.map and block.type in ("inline", "html_block"):
            self._position = max(self._position, self._line_starts[block.map[0]])
            # The parser gives a definition's term no lines.
            self._limit = self._line_starts[max(block.map[1], block.map[0] + 1)]
        if block.type == "html_block":
            block.content = _HTML_PART.sub(self._html_part, block.content)
        for token in block.children or ():
            if (markup := self._inline(token, block.content)) is not None:
                token.type, token.content = "html_inline", markup

    def _html_part(self, part: regex.Match[str]) -> str:
        if not part["markup"]:
            return self._text(part[0], html.unescape(part[0]))
        self._find(part[0].strip())
        return str(part[0])

    def _inline(self, token: Token, paragraph: str) -> str | None:
        """None leaves the token to the parser's own renderer."""
        source, position = self._source, self._position
        if token.type in ("text", "code_inline"):
            pattern = r"\S+" if token.type == "code_inline" else r"\S(?:.*\S)?"
            return regex.sub(pattern, lambda words: self._text(words[0], words[0]), token.content)
        if token.type == "text_special":
            return self._text(token.markup, token.content)
        if token.type in ("softbreak", "hardbreak"):
            if regex.fullmatch(r"\w-", source[position - 2 : position]):
                return self._text("\n", "\n")  # the word is mended with those of plain text
            self._find("\n")
            return " "
        if token.type.startswith(("em_", "strong_")) and (stars := _BETWEEN_DIGITS.match(source, position)):
            return self._text(stars[0], stars[0])  # 2*3*4 must not become 234
        if token.type == "image" or (token.type == "link_close" and token.markup != "autolink"):
            rest = (_AFTER_IMAGE if token.type == "image" else _AFTER_LINK).match(
                source, position, self._limit
            )
            self._position = rest.end() if rest else position
            return " " if token.type == "image" else None
        if token.type == "html_inline":
            # A tag that is never closed is meant as text, as in "List<String>" and "the <script> tag".
            if (tag := _OPENING_TAG.match(token.content)) and f"</{tag[1]}".lower() not in paragraph.lower():
                return " " if "=" in token.content else self._text(token.content, token.content)
            self._find(token.content)
        return None

    def _text(self, written: str, text: str) -> str:
        if (span := self._find(written)) is None:  # the parser changed it, as it does "\|" in a table
            return html.escape(text)
        self.spans[key := str(len(self.spans))] = span
        return f'<{PLACED} id="{key}">{html.escape(text)}</{PLACED}>'

    def _find(self, written: str) -> tuple[int, int] | None:
        """The next place of some source text, which is then passed."""
        if (start := self._source.find(written, self._position, self._limit)) < 0:
            return None
        self._position = start + len(written)
        return start, self._position


def _edits(source: str, line: Line) -> Iterator[Edit]:
    position, added = 0, ""
    for text, span, *_ in line:
        if span is None or span[0] < position:  # such as a merged cell, for the second time
            added += text
            continue
        start, end = span
        yield from _replacing(position, start, added)
        if text != source[start:end]:
            yield Edit(start, end, text)
        position, added = end, ""
    yield Edit(position, len(source), added)


def _replacing(start: int, end: int, added: str) -> Sequence[Edit]:
    """Added words, such as a column's heading, take up none of the source."""
    words = regex.search(r"\w(?!.*\n).*", added) if start < end else None
    if words is None:
        return [Edit(start, end, added)] if start < end or added else []
    return [Edit(start, end, added[: words.start()]), Edit(end, end, words[0])]
