"""LaTeX between dollars or brackets, as people write it in Markdown, web pages and notes."""

from collections.abc import Callable, Iterator

import regex
from latex2mathml.converter import convert

from ...text.edits import Edit
from ...text.marks import FORMULA, LATEX
from .mathml import read_mathml


def read_latex(tex: str) -> str:
    tex = regex.sub(r"\\(?:label|tag)\{[^{}]*\}|\\nonumber\b", "", tex).replace(r"\not=", r"\neq ")
    try:
        return read_mathml(convert(regex.sub(r"(?<=\d ?)%", r"\\%", tex)))  # that would start a comment
    except Exception:  # the converter's errors have no common base
        return FORMULA


def latex_edits(
    text: str, pattern: regex.Pattern[str] = LATEX, escape: Callable[[str], str] = str
) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        start, end = match.span()
        line = read_latex(match["tex"]) if match["tex"].strip() else ""
        # Neither "3$\frac12$" nor "$2$3" may become one number.
        before = " " * (text[start - 1 : start].isdecimal() and line[:1].isdecimal())
        following = text[end : end + 1]
        would_join = following.isdecimal() or ("/" in line and following.isalpha())
        after = " " * (line[-1:].isdecimal() and would_join)
        yield Edit(start, end, before + escape(line) + after)
