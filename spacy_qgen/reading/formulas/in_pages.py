"""Formulas as web pages hold them: often twice, once to be seen and once to be understood."""

import regex
from bs4 import Tag

from ...text.marks import FORMULA
from .latex import read_latex
from .mathml import read_mathml

_MATH = regex.compile(r"^(?:\w+:)?math$")
_TEX = regex.compile(r"^math/tex")
_DRAWN = regex.compile(r"katex|mwe-math-element|MathJax(?:_(?!Preview)\w+)?|mjx-container")
_PICTURED = regex.compile(r"(?i)(?:^|[\s_-])(?:math|(?:la)?tex|equation|formula)(?:$|[\s_-])")


def formula_of(tag: Tag) -> str | None:
    """Its text, if the element is a formula."""
    classes = tag.get_attribute_list("class")
    if _MATH.match(tag.name):
        return read_mathml(tag)
    if tag.name == "script" and _TEX.match(str(tag.get("type", ""))):
        return read_latex(tag.get_text())
    if tag.name == "img" and _PICTURED.search(" ".join(classes)):
        tex = str(tag.get("alt", "")).strip("$ ")
        return read_latex(tex) if regex.search(r"[\\^_=]|^\w$", tex) else FORMULA
    if "math" in classes and regex.search(r"[\\^_{]", tex := tag.string or ""):
        return read_latex(regex.sub(r"^\s*(?:\\[(\[]|\$+)|(?:\\[)\]]|\$+)\s*$", "", tex))
    if {"frac", "sfrac"} & set(classes) and regex.fullmatch(r"\d+[/⁄]\d+", text := tag.get_text(strip=True)):
        return text
    if not any(map(_DRAWN.fullmatch, [tag.name, *classes])):
        return None
    if (source := tag.find_next_sibling()) and _TEX.match(str(source.get("type", ""))):
        return ""  # MathJax keeps its source in the script that follows
    inner = tag.find(lambda each: bool(_MATH.match(each.name))) or tag.find("img")
    return (inner and formula_of(inner)) or read_mathml(str(tag.get("data-mathml", "")))
