"""GIFT output, which is Moodle's text format."""

from collections.abc import Iterable
from html import escape
from typing import TextIO

import regex

from ..reading.document import Result
from .moodle import category_path, without_wildcards
from .paper import PLAIN, Paper
from .quiz import Item, items_of
from .quiz_language import in_direction, in_language


def write_gift(results: Iterable[Result], out: TextIO, paper: Paper = PLAIN) -> None:
    results = list(results)
    # Moodle finds escapes in a category but never undoes them, so a space parts what would be one.
    category = regex.sub(r"\\(?=[\\#=~{}:n])", r"\\ ", category_path(results, paper))
    out.write(f"$CATEGORY: {category}\n\n")
    for item in items_of(results):
        lines = [*_answers(item), *([f"####{_html(item.feedback, item)}"] if item.feedback else [])]
        body = "".join(f"\t{line}\n" for line in lines)
        out.write(f"::{item.name}::[html]{_html(item.stem, item)}{{\n{body}}}\n\n")


def _answers(item: Item) -> list[str]:
    if item.form == "true_false":
        return [item.answer.upper()]
    if item.form == "choice":
        return [
            ("=" if right else "~")
            + _guarded(_escaped(in_direction(escape(text, quote=False), item.lang)), "html")
            for text, right in item.options
        ]
    # "->" has no escape and would make a matching question, so a wildcard goes between its two marks.
    typed = (without_wildcards(text).replace("->", "-*>") for text, _ in item.options)
    return ["=" + _guarded(_escaped(text), "plain") for text in typed]


def _guarded(answer: str, markup: str) -> str:
    """At an answer's start, "%50%" is a weight and "[html]" a format, unless a format comes first."""
    return f"[{markup}]{answer}" if answer.startswith(("%", "[")) else answer


def _html(text: str, item: Item) -> str:
    return _escaped(in_language(escape(text, quote=False), item.lang))


def _escaped(text: str) -> str:
    return regex.sub(r"[\\#=~{}:]", r"\\\g<0>", text)
