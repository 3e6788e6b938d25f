"""The equations of Word and PowerPoint."""

from html import escape

import regex
from lxml.etree import QName, _Element

from .mathml import read_mathml

_SAME = {
    "f": ("mfrac", "num", "den"),
    "rad": ("mroot", "e", "deg"),
    "sSub": ("msub", "e", "sub"),
    "sSup": ("msup", "e", "sup"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
}
_ROWS = {"oMath", "e", "num", "den", "deg", "sub", "sup", "func", "fName", "box", "borderBox", "ins"}
_UNSEEN = regex.compile(r".*Pr|del|bookmark.*|proofErr|comment.*")
_TOKEN = regex.compile(r"(?P<mn>\d+(?:[.,]\d+)*)|(?P<mtext>\s+|\p{L}+)|(?P<mo>.)")


def read_omml(equation: _Element) -> str:
    return read_mathml(f"<math>{_mathml(equation)}</math>")


def _mathml(element: _Element | None) -> str:
    if element is None:
        return "<mrow></mrow>"
    name = QName(element).localname

    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return escape(default if found is None else next(iter(found.values()), default))

    def parts(*names: str) -> str:
        return "".join(_mathml(element.find(f"{{*}}{each}")) for each in names)

    if name == "r":
        tokens = _TOKEN.finditer("".join(each.text or "" for each in element.iter("{*}t")))
        return "".join(f"<{each.lastgroup}>{escape(each[0])}</{each.lastgroup}>" for each in tokens)
    if name in _SAME and setting("type", "") != "noBar":
        tag, *names = _SAME[name]
        return f"<{tag}>{parts(*names)}</{tag}>"
    if name == "d":
        marks = f'open="{setting("begChr", "(")}" close="{setting("endChr", ")")}"'
        inside = "".join(map(_mathml, element.findall("{*}e")))
        return f'<mfenced {marks} separators="{setting("sepChr", "|")}">{inside}</mfenced>'
    if name == "acc":
        return f"<mover>{parts('e')}<mo>{setting('chr', '^')}</mo></mover>"
    if name in _ROWS:
        inside = "".join(map(_mathml, element.iterchildren("{*}*")))
        return f"<mrow>{inside}</mrow>"
    return "" if _UNSEEN.fullmatch(name) else "<merror></merror>"
