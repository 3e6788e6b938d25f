"""From HTML to plain blocks: headings, paragraphs, list items and table rows.

Web pages, Markdown, Word, PowerPoint and EPUB all come this way, so each is read by the same rules.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

import regex
from bs4 import BeautifulSoup, NavigableString, Tag

from ..text.marks import CODE, FORMULA
from .document import CODE_BLOCKS, FURNITURE, HIDDEN
from .formulas.in_pages import formula_of
from .incidental import HEADINGS, NEVER_TEXT, is_a_mark, is_wrapper, why_left_out
from .lines import Line, Piece, bold_in, code_in, text_of
from .preformatted import is_prose
from .scripts import on_the_line
from .styles import Styles
from .tables import holds_data, rows_of

APART = "\u2063"  # around an equation's text, so that it never becomes one number with its neighbour
PLACED = "qgen-text"  # the tag around Markdown's own words, whose id gives their span
_BLOCKS = HEADINGS | {
    "p", "div", "section", "article", "main", "aside", "header", "body", "blockquote", "ul", "ol", "li", "dl",
    "dt", "dd", "table", "tr", "td", "th", "caption", "details", "summary", "center", "fieldset", "legend",
    "form", "figure", "figcaption", "hr", "pre", "hgroup", "menu", "nav", "footer", "address",
}  # fmt: skip
_TERM = ": "  # no marker, but what joins a term to its definition
_MOSTLY = 0.8  # a block with this share of its letters in links, and no sentence, is a menu
_IS_FORMULA = regex.compile(rf"(?!.*\p{{L}}{{3}} \p{{L}}{{3}}).*(?:[=×≈√→]|{regex.escape(FORMULA)}).*")


class _Run(NamedTuple):
    """Some text, and how it is set."""

    text: str = ""
    span: tuple[int, int] | None = None
    marker: str = ""  # of its heading or list item
    indent: str = ""  # of a list item inside it
    level: int = 0
    is_link: bool = False
    is_verbatim: bool = False
    is_bold: bool = False


class _Block(NamedTuple):
    marker: str
    line: Line


_BREAK = _Block("", [])
_GAP = _Run("")  # where something was left out, or a formula begins or ends


class Prose:
    """The text of some markup as `line`, and a count of what was `left_out`."""

    def __init__(
        self,
        markup: str,
        *,
        is_page: bool = False,
        sheet: str = "",
        spans: Mapping[str, tuple[int, int]] | None = None,
    ) -> None:
        root: Tag = BeautifulSoup(f"<body>{markup}", "lxml")
        self.left_out: Counter[str] = Counter()
        self._is_page = is_page
        self._spans = spans or {}
        self._styles = Styles(sheet + "".join(tag.get_text() for tag in root("style")))
        mains = (
            [tag for tag in root.select("main, [role=main]") if tag.get_text(strip=True)] if is_page else []
        )
        if len(mains) == 1:
            self.left_out[FURNITURE] += len(root.get_text(strip=True)) > len(mains[0].get_text(strip=True))
            root = mains[0]
        self.line = _in_a_row(self._blocks(root))

    @property
    def text(self) -> str:
        return text_of(self.line)

    def bold(self, offset: int = 0) -> list[tuple[int, int]]:
        """Its bold spans, in a document where its text starts at `offset`."""
        return [(offset + start, offset + end) for start, end in bold_in(self.line)]

    def code(self, offset: int = 0) -> list[tuple[int, str]]:
        """Each code block, after the place of its mark."""
        return [(offset + start, code) for start, code in code_in(self.line)]

    def _blocks(self, root: Tag, in_cell: bool = False) -> Iterator[_Block]:
        is_listing = False  # a link is text where it is one of the things that a list names
        for is_text, parts in groupby(self._walk(root, in_cell), lambda part: isinstance(part, _Run)):
            if not is_text:
                yield from (part for part in parts if isinstance(part, _Block) and part.line)
                continue
            for runs in _paragraphs([part for part in parts if isinstance(part, _Run)]):
                line, marker = _line(runs), next(run.marker for run in runs if run.text.strip())
                is_item, text = marker.endswith("- "), text_of(line)
                if not (in_cell or marker[:1] in ("#", ":") or (is_item and is_listing)) and _is_menu(runs):
                    self.left_out[FURNITURE] += 1
                elif regex.search(r"\S" if in_cell else r"[\w\p{N}]", text):
                    is_listing = is_item or (text.endswith(":") and text.count(" ") > 4)
                    yield _Block(marker, line)

    def _walk(self, root: Tag, in_cell: bool) -> Iterator[_Run | _Block]:
        """Without recursion, since tags that are never closed nest without limit."""
        stack: list[tuple[object, _Run]] = [(child, _Run()) for child in reversed(root.contents)]
        while stack:
            node, run = stack.pop()
            if node is _BREAK:
                yield _BREAK
            elif type(node) is NavigableString:  # its subclasses are comments and the like
                text = str(node) if run.is_verbatim or run.span else regex.sub(r"\s+", " ", node)
                for place, part in enumerate([text] if run.span else text.split(APART)):
                    yield from [_GAP] * bool(place) + [run._replace(text=part)]
            elif isinstance(node, Tag) and not (in_cell and node.name in ("tr", "td", "th")):
                if node.name in _BLOCKS:
                    yield _BREAK
                    stack.append((_BREAK, run))
                if (whole := self._whole(node, run)) is not None:
                    yield from whole
                else:
                    inside = self._inside(node, run)
                    stack += ((child, inside) for child in reversed(node.contents))

    def _whole(self, tag: Tag, run: _Run) -> list[_Run] | list[_Block] | None:
        """What stands for an element whose children are not read one by one."""
        if tag.name == PLACED:
            return None
        if tag.name == "br":
            return [run._replace(text="\n")]
        if (formula := formula_of(tag)) is not None:
            return [_GAP, run._replace(text=formula), _GAP]
        if tag.name in NEVER_TEXT or is_a_mark(tag):
            return [_GAP]
        if reason := self._why_left_out(tag):
            self.left_out[reason] += bool(tag.get_text(strip=True))
            return [_GAP]
        if tag.name == "pre" and (tag.find("code") or not is_prose(tag.get_text())):
            self.left_out[CODE_BLOCKS] += 1
            return [_Block("", [Piece(CODE, code=_code_of(tag))])]
        if tag.name == "table" and holds_data(tag):
            rows = [row for row in tag("tr") if not self._why_left_out(row)]
            captions = [_Block("", self._cell(caption)) for caption in tag("caption")]
            return captions + [_Block(f"{run.indent}- ", row) for row in rows_of(rows, self._cell)]
        return None

    def _why_left_out(self, tag: Tag) -> str | None:
        is_hidden = self._styles.hides(tag) and not is_wrapper(tag)
        return HIDDEN if is_hidden else why_left_out(tag, self._is_page)

    def _inside(self, tag: Tag, run: _Run) -> _Run:
        if tag.name == PLACED:
            return run._replace(span=self._spans.get(str(tag.get("id"))))
        if tag.name in HEADINGS:
            return run._replace(marker="#" * int(tag.name[1]) + " ")
        if tag.name == "dt":
            return run._replace(marker=_TERM)
        if tag.name == "li":
            return run._replace(marker=f"{run.indent}- ", indent=(run.indent + "  ")[:40])
        return run._replace(
            level=run.level or self._styles.level(tag),
            is_link=run.is_link or (tag.name == "a" and tag.has_attr("href")),
            is_verbatim=run.is_verbatim or tag.name == "pre",
            is_bold=run.is_bold or tag.name in ("b", "strong", "dfn"),
        )

    def _cell(self, cell: Tag) -> Line:
        line: Line = []
        for block in () if self._why_left_out(cell) == HIDDEN else self._blocks(cell, in_cell=True):
            joint = [Piece(" " if line[-1].text[-1] in ".,;:!?" else ", ")] if line else []
            line += joint + block.line
        return line


def _code_of(tag: Tag) -> str:
    """Some highlighters end each line with <br>."""
    parts = (
        each if type(each) is NavigableString else "\n" * (getattr(each, "name", "") == "br")
        for each in tag.descendants
    )
    return "".join(parts).strip("\n") or " "


def _paragraphs(runs: list[_Run]) -> Iterator[list[_Run]]:
    """Two line breaks part paragraphs, in pages that are laid out by a table."""
    paragraph: list[_Run] = []
    breaks = 0
    for run in runs:
        if run.text.strip():
            if breaks > 1 and not run.marker.startswith("#") and not run.is_verbatim:
                yield paragraph
                paragraph = []
            breaks = 0
        breaks += run.text == "\n" and bool(paragraph)
        if paragraph or run.text.strip():
            paragraph.append(run)
    if paragraph:
        yield paragraph


def _is_menu(runs: list[_Run]) -> bool:
    text = "".join(run.text for run in runs if not run.level).strip()
    linked = sum(char.isalnum() for run in runs if run.is_link and not run.level for char in run.text)
    if runs[0].marker.endswith("- ") and any(run.text.strip() in ("–", "—", "-", ":") for run in runs):
        return False  # "Paris – France"
    return 0 < linked >= _MOSTLY * sum(map(str.isalnum, text)) and not text.endswith(".")


def _line(runs: list[_Run]) -> Line:
    """With powers in place, single spaces, and none at the ends."""
    merged: list[_Run] = []
    for run in runs:
        if run.level > 0 and run.is_link:  # a raised link leads to a footnote
            merged.append(_GAP)
        elif run.level and merged and merged[-1].level == run.level:
            spans = [span for span in (merged[-1].span, run.span) if span]
            span = (spans[0][0], spans[-1][1]) if spans else None
            merged[-1] = run._replace(text=merged[-1].text + run.text, span=span)
        else:
            merged.append(run)
    line: Line = []
    has_space = has_gap = False
    for run, text in zip(merged, on_the_line([(run.text, run.level) for run in merged]), strict=True):
        if not (core := text if run.span else text.strip()):
            has_space, has_gap = has_space or bool(text), True
            continue
        is_one_number = line and line[-1].text[-1].isdecimal() and core[0].isdecimal()
        if line and (has_space or not text.startswith(core) or (has_gap and is_one_number)):
            line.append(Piece(" "))
        line.append(Piece(core, run.span, run.is_bold))
        has_space, has_gap = not text.endswith(core), False
    return line


def _in_a_row(blocks: Iterator[_Block]) -> Line:
    """With a blank line between blocks. A formula that is set apart goes on with its sentence."""
    row: Line = []
    last_marker, last, was_formula = "", "", False
    for marker, line in blocks:
        if (text := text_of(line)) == last == CODE:
            row[-1] = row[-1]._replace(code=f"{row[-1].code}\n\n{line[0].code}")
            continue
        is_formula = not marker and len(text) < 200 and bool(_IS_FORMULA.fullmatch(text))
        is_open = last and not last_marker.startswith("#") and not last.endswith((*".!?", CODE))
        if last_marker == _TERM and not marker and text != CODE:
            joint = _TERM if is_open and not last.endswith(":") else " "
        elif is_open and is_formula != was_formula and (is_formula or (not marker and text[0].islower())):
            joint = " "
        else:
            joint = "\n\n" * bool(row) + marker.removeprefix(_TERM)
        row += [Piece(joint), *line]
        last_marker, last, was_formula = marker, text, is_formula
    return row
