"""The parts of a text that a cut may fall between: headings, paragraphs, list items, tables and code."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, zip_longest
from typing import Literal, NamedTuple

import regex
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.admon import admon_plugin

from ..reading.preformatted import is_prose
from ..text.blocks import find_blocks
from ..text.layout import Layout
from ..text.sentences import split

_FENCED = regex.compile(r"(?ms)^(?P<fence>`{3,})[^`\n]*\n(?P<code>.*?)^(?P=fence)[ \t]*\r?$")
_HTML_HEADING = regex.compile(r"(?is)\s*<h([1-6])\b.*</h\1>\s*")
_HEADING_CHARS = 100
_GUESSED_LEVEL = 6  # of a line of plain text that looks like a heading


class Part(NamedTuple):
    start: int
    end: int
    kind: Literal["heading", "text", "code", "table", "whole"]
    level: int = 0  # of a heading


def parts_of(text: str, is_markdown: bool, size: int) -> Iterator[Part]:
    """In order. Plain text that is longer than `size` comes as its sentences."""
    for part in _markdown_parts(text, size) if is_markdown else _plain_parts(text):
        if part.kind == "text" and part.end - part.start > size:
            starts = [part.start + each.start for each in split(text[part.start : part.end])][1:]
            yield from (Part(*span, "text") for span in pairwise([part.start, *starts, part.end]))
        else:
            yield part


def code_in(text: str, is_markdown: bool) -> list[tuple[int, int, str]]:
    """The start, end and content of each code block, at any depth."""
    if not is_markdown:
        return [(*found.span(), found["code"]) for found in _FENCED.finditer(text)]
    starts = _line_starts(text)
    blocks = (node for node in _tree(text).walk() if _is_code(node))
    return [(starts[node.map[0]], starts[node.map[1]], node.content) for node in blocks if node.map]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").use(admon_plugin).enable("table").disable("inline")


def _tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_parser().parse(text))


def _line_starts(text: str) -> list[int]:
    return [0, *(each.end() for each in regex.finditer(r"\r\n?|\n", text)), len(text)]


def _is_code(node: SyntaxTreeNode) -> bool:
    return node.type == "fence" or (node.type == "code_block" and not is_prose(node.content))


def _markdown_parts(text: str, size: int) -> Iterator[Part]:
    starts = _line_starts(text)
    waiting = list(reversed(_tree(text).children))
    while waiting:
        if not (lines := (node := waiting.pop()).map):
            continue
        start, end = starts[lines[0]], starts[min(lines[1], len(starts) - 1)]
        heading = _HTML_HEADING.fullmatch(node.content) if node.type == "html_block" else None
        if heading or (node.type == "heading" and not node.level):
            yield Part(start, end, "heading", int(heading[1] if heading else node.tag[1]))
        elif _is_code(node) or (node.type == "html_block" and regex.search("<pre|<!--", node.content)):
            yield Part(start, end, "code")
        elif node.type == "table" or (node.type == "html_block" and regex.search(r"</?t[ar]", node.content)):
            yield Part(start, end, "table")
        elif end - start > size and node.type.endswith("_list"):
            waiting += reversed(node.children)
        else:
            # What is indented under an item or a note would read as code in a chunk of its own.
            has_blocks = any(
                _is_code(each) or each.type in ("table", "list_item")
                for each in node.walk(include_self=False)
            )
            yield Part(start, end, "whole" if has_blocks else "text")


def _plain_parts(text: str) -> Iterator[Part]:
    position, is_marked = 0, len(regex.findall(r"(?m)^#{1,6} ", text)) > 2
    for start, end, _ in code_in(text, False):
        yield from _prose_parts(text[position:start], position, is_marked)
        yield Part(start, end, "code")
        position = end
    yield from _prose_parts(text[position:], position, is_marked)


def _prose_parts(text: str, offset: int, is_marked: bool) -> list[Part]:
    """A reader gives a table as a list of its rows, which is one part here."""
    parts: list[Part] = []
    layout, blocks = Layout(text), list(find_blocks(text))
    for block, following in zip_longest(blocks, blocks[1:]):
        start, end = offset + block.start, offset + block.end
        # A list of names looks like a run of headings.
        is_likely = (
            not is_marked and end - start < _HEADING_CHARS and following and following.kind != "heading"
        )
        if block.kind == "heading" and (block.depth or is_likely):
            parts.append(Part(start, end, "heading", block.depth or _GUESSED_LEVEL))
        elif block.kind == "item" and layout.cells(block.end - 1):
            parts.append(
                Part(parts.pop().start if parts and parts[-1].kind == "table" else start, end, "table")
            )
        else:
            parts.append(Part(start, end, "text"))
    return parts
