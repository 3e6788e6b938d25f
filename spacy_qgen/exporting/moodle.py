"""Moodle XML output."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import TextIO
from xml.etree.ElementTree import Element

from ..reading.document import Result
from .elements import document, element
from .paper import PLAIN, Paper, category_for
from .quiz import Item, items_of
from .quiz_language import in_direction, in_language
from .versions import can_shuffle

_TYPES = {"choice": "multichoice", "true_false": "truefalse", "typed": "shortanswer", "essay": "essay"}
_SETTINGS = {
    "choice": {"single": "true", "shuffleanswers": "true", "answernumbering": "abc"},
    "true_false": {},
    "typed": {"usecase": "0"},
    "essay": {"responseformat": "editor"},
}
_CATEGORY_CHARS = 255


def write_moodle(results: Iterable[Result], out: TextIO, paper: Paper = PLAIN) -> None:
    results = list(results)
    path = element("category", element("text", category_path(results, paper)))
    category = element("question", path, type="category")
    out.write(document(element("quiz", category, *map(_question, items_of(results)))))


def category_path(results: Iterable[Result], paper: Paper) -> str:
    """One category of the course. A single slash would start another inside it."""
    name = category_for(results, paper)[:_CATEGORY_CHARS].replace("/", "//")
    return "$course$/top/" + " " * name.startswith("/") + name


def without_wildcards(answer: str) -> str:
    """In a typed answer, Moodle takes a bare star for any text."""
    return answer.replace("*", r"\*")


def _question(item: Item) -> Element:
    settings = _SETTINGS[item.form]
    if item.form == "choice" and not can_shuffle(item):
        settings = {**settings, "shuffleanswers": "false"}
    return element(
        "question",
        element("name", element("text", item.name)),
        _html("questiontext", in_language(_escaped(item.stem), item.lang)),
        _html("generalfeedback", in_language(_escaped(item.feedback), item.lang)),
        *(element(name, value) for name, value in settings.items()),
        *_answers(item),
        type=_TYPES[item.form],
    )


def _answers(item: Item) -> Iterator[Element]:
    for text, is_right in item.options:
        fraction = "100" if is_right else "0"
        if item.form == "choice":
            yield _html("answer", in_direction(_escaped(text), item.lang), fraction=fraction)
        else:
            yield element("answer", element("text", without_wildcards(text)), fraction=fraction)


def _escaped(text: str) -> str:
    return escape(text, quote=False)


def _html(tag: str, html: str, **attributes: str) -> Element:
    return element(tag, element("text", html), format="html", **attributes)
