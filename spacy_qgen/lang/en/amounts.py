"""Rules for numbers and dates, for pipelines whose NER model does not mark them."""

from collections.abc import Iterator

import regex

from ...question import Entity
from .words import CARDINALS, MONTHS, MULTIPLIERS, UNITS


def _any(words: frozenset[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_MONTH = _any(frozenset(month.title() for month in MONTHS))
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DIGITS = r"(?:(?<![\w)])[-−+])?\d+(?:[.,/]\d+)*[½¼¾²³]?"
_WORDS = rf"(?i:{_any(CARDINALS)}(?:[-\s]{{1,3}}{_any(CARDINALS)})*)"
_NUMBER = rf"(?:{_DIGITS}(?:\s?[-–]\s?{_DIGITS}|\sto\s{_DIGITS})?(?:\s+{_any(MULTIPLIERS)})?|{_WORDS})"
_SPANS = frozenset({"second", "minute", "hour", "day", "week", "month", "year", "decade"})
_SYMBOLS = (
    r"(?:°\s?[CF]|°|[℃℉K]|[kcmµμn]?(?:m[²³23]?|g|[lL]|s)(?:/[hs])?|[kMG]?(?:Wh?|V|Hz|J|Pa|B)|ft|lbs?|oz)"
)
_RULES = {
    "DATE": rf"(?:{_DAY}\s+{_MONTH}|{_MONTH}\s+{_DAY})(?:,?\s+\d{{4}})?|{_MONTH},?\s+\d{{4}}"
    rf"|\d{{4}}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)[-\s]century|{_DIGITS}\s?(?:BCE?|AD|CE)|\d{{3}}0s",
    "TIME": rf"\d\d?(?::\d\d)?\s?[ap]\.?m\.?|\d\d?:\d\d|{_NUMBER}[-\s]+(?:{_any(_SPANS)}s?|centuries)",
    "MONEY": rf"\p{{Sc}}\s?{_NUMBER}(?:m|bn)?",
    "PERCENT": rf"{_NUMBER}(?:\s?%|\s+per\s?cent)",
    "QUANTITY": rf"{_NUMBER}\s?{_SYMBOLS}|{_NUMBER}(?:[-\s]+(?:{_any(UNITS)}(?:e?s)?|feet)\b)+",
    "YEAR": r"(?:1\d|20)\d\d(?:[-–]\d{2,4})?",
    "ORDINAL": r"\d+(?:st|nd|rd|th)",
    "CARDINAL": _NUMBER,
}
_RULE = "|".join(f"(?P<{label}>{rule})" for label, rule in _RULES.items())


def find_amounts(text: str) -> Iterator[Entity]:
    """Dates, times, money, percentages, quantities and plain numbers, with spaCy's labels."""
    for match in regex.finditer(rf"(?<![\w)]|\w[-.,/:])(?:{_RULE})(?!\w|[.,:/]\d)", text):
        label = "DATE" if match.lastgroup == "YEAR" else str(match.lastgroup)
        yield Entity(match[0], label, *match.span())
