"""What a quiz is called, and which version of it is wanted."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from ..errors import QGenError
from ..reading.document import Id, Result
from ..text.blocks import after_marker, find_blocks
from .listing import printable
from .quiz_language import commonest, languages_of

VERSIONS = ("A", "B")
_FOLDERS_AND_ENDING = regex.compile(r"^.*[/\\]|\.[A-Za-z][A-Za-z\d]{0,7}(?::\d+)?$")  # a row is "path:line"


@dataclass(frozen=True)
class Paper:
    title: str | None = None
    version: str | None = None
    category: str | None = None  # of Moodle's question bank

    def __post_init__(self) -> None:
        for name in ("title", "category"):
            if (value := getattr(self, name)) is not None:
                if not isinstance(value, str) or not printable(value):
                    raise QGenError(f"The {name} must be some text, not {value!r:.60}.")
                object.__setattr__(self, name, printable(value))
        if self.version is not None:
            if not isinstance(self.version, str) or self.version.upper() not in VERSIONS:
                raise QGenError(f"The version must be A or B, not {self.version!r:.60}.")
            object.__setattr__(self, "version", self.version.upper())


PLAIN = Paper()


def title_for(results: Iterable[Result], paper: Paper) -> str:
    """The one given, or the heading of the only text, or the name of the only file."""
    if paper.title:
        return paper.title
    read = [each for each in results if not each.error]
    asked = [each for each in read if each.questions] or read
    texts = dict.fromkeys(each.text for each in asked)
    is_one = len(texts) == 1 or len({each.id for each in asked}) == 1
    heading = next(filter(None, map(_heading, texts)), "") if is_one else ""
    names = {_name(each.id) for each in asked}
    return heading or (names.pop() if len(names) == 1 else "") or _untitled(asked)


def category_for(results: Iterable[Result], paper: Paper) -> str:
    return paper.category or title_for(results, paper)


def _untitled(results: Iterable[Result]) -> str:
    return commonest(lang for each in results for lang in languages_of(each)).phrasebook.quiz


def _heading(text: str) -> str:
    for place, block in enumerate(find_blocks(text)):
        # Further down, a short line with no mark is as likely a caption or a signature.
        if block.kind == "heading" and (block.depth or not place):
            return printable(text[after_marker(text, block) : block.end])
    return ""


def _name(name: Id) -> str:
    if not isinstance(name, str) or regex.fullmatch(r"-(?::\d+)?", name):  # a place, or standard input
        return ""
    return printable(_FOLDERS_AND_ENDING.sub("", printable(name)))
