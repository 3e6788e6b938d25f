"""MathML on one line, as in "6.02 × 10²³" and "(a + b)/c"."""

import unicodedata
from collections.abc import Sequence

import regex
from bs4 import BeautifulSoup, Tag

from ...text.marks import FORMULA
from ..scripts import subscript, superscript

_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "mtd"})
_FIRST_CHILD = frozenset({"semantics", "maction"})
_BETWEEN = frozenset("=≠≈≡<>≤≥≪≫∝∼×·⋅∗÷+−±∓→←⇒⇔↔⇌∈∉⊂⊆∪∩")
_ACCENTS = dict.fromkeys("¯‾―\u0305", "\u0304") | dict.fromkeys("^ˆ\u0302", "\u0302")
_ACCENTS |= dict.fromkeys("→\u20d7", "\u20d7") | dict.fromkeys("˙\u0307", "\u0307")
_UNSEEN = {"\u2061": " ", "\u2062": " × ", "\u2063": ", ", "\u2064": " + "}  # operators, as between digits
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_SCRIPTS = r"[⁰¹²³⁴-⁹⁺⁻₀-₉′]"
_WHOLE = regex.compile(
    rf"(?:[−√]?(?:\d[\d,.]*|[\p{{L}}\p{{M}}]+|(?P<in>\((?:[^()]|(?&in))*\))){_SCRIPTS}*)?"
)  # needs no brackets above or below a line


class _NoLine(Exception):
    """The formula has no faithful form on one line, as a matrix has none."""


def read_mathml(math: Tag | str) -> str:
    root = math if isinstance(math, Tag) else BeautifulSoup(math, "lxml").math
    try:
        text = " ".join(regex.sub(r"[\u2061-\u2064]", "", _line(root)).split()) if root else FORMULA
    except (_NoLine, RecursionError):
        return FORMULA
    # A mathematical italic x is the letter x.
    return regex.sub(r"[ℎ\U0001d400-\U0001d7ff]", lambda m: unicodedata.normalize("NFKC", m[0]), text)


def _name(tag: Tag) -> str:
    return tag.name.rpartition(":")[2]


def _line(tag: Tag) -> str:
    name, children = _name(tag), [child for child in tag.children if isinstance(child, Tag)]
    if name in ("mi", "mn", "mo", "mtext"):
        text = tag.get_text()
        if "\\" in text or text in ("&", "⧸"):  # LaTeX that its converter did not know
            raise _NoLine
        return text if name == "mtext" else text.strip().replace("-", "−")
    if name in ("mspace", "mphantom"):
        return "; " if tag.get("linebreak") == "newline" else " "
    if name in _FIRST_CHILD or (name in ("mtable", "mtr") and len(children) == 1):
        return _line(children[0]) if children else ""
    if name in _ROWS and (children or not tag.get_text(strip=True)):
        return _row(children)
    if name == "msqrt":
        return "√" + _bracketed(_row(children), r"[\d.]+|\p{L}")
    parts = [_line(child).strip() for child in children]
    match name, parts:
        case "mfenced", _:
            separator = str(tag.get("separators", ","))[:1]
            return f"{tag.get('open', '(')}{f'{separator} '.join(parts)}{tag.get('close', ')')}"
        case "mfrac", [above, below] if not regex.fullmatch(r"[0.]+\D*", str(tag.get("linethickness"))):
            is_product = regex.fullmatch(rf"(?!d|\p{{Ll}}{{4}})\p{{L}}{{2,}}{_SCRIPTS}*", below)
            return f"{_bracketed(above)}/{f'({below})' if is_product else _bracketed(below)}"
        case "mroot", [base, degree] if degree in _ROOTS:
            return _ROOTS[degree] + _bracketed(base, r"[\d.]+|\p{L}")
        case "msub", [base, below]:
            return base + subscript(below)
        case "msup", [base, above]:
            is_plain = not regex.search(rf"^[√∛∜]|{_SCRIPTS}(?<!\p{{L}}[₀-₉′]+)$", base) and "/" not in base
            return (base if is_plain else _bracketed(base, r"\(.*\)|[\p{L}/]{3,}")) + superscript(above)
        case "msubsup", [base, below, above]:
            return base + subscript(below) + superscript(above)
        case "mover", [base, mark] if len(base) == 1 and mark in _ACCENTS:
            return base + _ACCENTS[mark]
    raise _NoLine


def _bracketed(text: str, whole: regex.Pattern[str] | str = _WHOLE) -> str:
    return text if regex.fullmatch(whole, text) else f"({text})"


def _row(children: Sequence[Tag]) -> str:
    parts = [(child, text) for child in children if (text := _line(child))]
    line = ""
    for place, (child, text) in enumerate(parts):
        before = line.rstrip()[-1:]
        after = "".join(text for _, text in parts[place + 1 : place + 3] if text not in _UNSEEN).lstrip()[:1]
        if text in _UNSEEN:
            text = _UNSEEN[text] * (before.isdecimal() and after.isdecimal())
        elif text in _BETWEEN:
            is_sign = text in "+−±" and (not before or before in _BETWEEN or before in "([,")
            text = text if is_sign or not (before and after) else f" {text} "
        elif _is_fraction(child):
            text = _fraction_between(before, text, after)
        elif regex.match(r"\p{Ll}{2}", text) and _name(child) != "mtext":  # sin, log, or a unit
            text = " " * before.isalnum() + text + " " * after.isalnum()
        elif before.isnumeric() and text[0].isdecimal() and _name(parts[place - 1][0]) != "mn":
            text = " " + text  # the 8 of log₂ 8
        elif regex.search(r"[\^_√∛∜][\w.]+$", line[-20:]) and text[0].isalnum():
            text = " " + text  # x^n y is not x^(ny)
        line += text
    return line


def _is_fraction(tag: Tag) -> bool:
    children = [child for child in tag.children if isinstance(child, Tag)]
    return _name(tag) == "mfrac" or (_name(tag) in _ROWS and len(children) == 1 and _is_fraction(children[0]))


def _fraction_between(before: str, fraction: str, after: str) -> str:
    if before.isdecimal() and regex.fullmatch(r"\d+/\d+", fraction) and not after.isdecimal():
        return f" {fraction}"  # three and a half
    touches = regex.search(r"[\w\p{N})/÷]", before) or regex.match(r"[\w(√]", after)
    return f"({fraction})" if touches else fraction
