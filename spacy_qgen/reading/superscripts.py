"""Raised text in documents. Set on the line, it would turn 10² into 102, and "Paris¹" into a new name."""

import regex

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_NOTE = regex.compile(r"\[.*\]|[*†‡]+|\d+(?:[,–-] ?\d+)*")
# A word, a year or the end of a clause. A power follows a short number, a unit or a variable.
_TAKES_A_NOTE = regex.compile(r"(?:\p{L}{3}|\b(?:1\d|20)\d\d|[.,;:!?”\"’])$")


def raised(text: str, before: str) -> str:
    """A power or a charge in Unicode's superscripts, an ordinal's ending as it is, and no footnote's mark."""
    core = text.strip()
    if _NOTE.fullmatch(core) and (core[0] in "[*†‡" or _TAKES_A_NOTE.search(before)):
        return text.replace(core, "")
    if regex.fullmatch(r"[0-9+−–-]+", core):
        return text.translate(_RAISED)
    is_power = regex.search(r"\d$", before) and regex.match(r"(?!st|nd|rd|th)[-−(\w]", text)
    return "^" + text if is_power else text
