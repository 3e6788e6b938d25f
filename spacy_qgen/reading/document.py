"""What every reader yields, and the result that every exporter takes."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..question import Question, Report
from ..text.locate import Answer

Id = str | int | float
# The names under which several readers count what they leave out.
HIDDEN = "hidden or struck-out text"
FURNITURE = "menus, banners and link boxes"
CODE_BLOCKS = "code blocks"
CAPTIONS = "captions"


@dataclass(frozen=True)
class Document:
    """A text to ask about, or the error that stands in its place."""

    id: Id
    text: str = ""
    answers: Sequence[Answer] = ()
    is_markdown: bool = False
    error: str | None = None
    pages: Sequence[tuple[int, int]] = ()  # each offset at which the page changes, and the page from there
    left_out: Mapping[str, int] = field(default_factory=dict)  # how many of each kind of part
    bold: Sequence[tuple[int, int]] = ()  # spans of the text, in order. Markdown has its own marks
    page_count: int = 0  # of its file, with the pages that have no text
    code: Sequence[tuple[int, str]] = ()  # where each mark of a code block stands, and the code
    columns: Mapping[str, Any] | None = None  # a row's other fields, if they were asked for

    def layout(self) -> dict[str, Any]:
        """What a question set needs beside the text, to read it again as it was read."""
        fields = {"markdown": self.is_markdown, "pages": self.pages, "bold": self.bold}
        return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class Result:
    id: Id
    questions: Sequence[Question]
    report: Report
    error: str | None = None
    text: str = ""  # what the questions' offsets point into
    left_out: Mapping[str, int] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)  # further fields of its row in a question set
    has_own_ids: bool = False  # its questions' ids name them in an export, in place of their numbers


def page_at(pages: Sequence[Sequence[int]], offset: int) -> int:
    return pages[max(bisect_right(pages, offset, key=lambda start: start[0]) - 1, 0)][1]
