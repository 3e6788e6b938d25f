"""Where a date or a quantity ends, in a row of tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.words import BEFORE_PRONOUN_ONE, FUNCTION_WORDS, NUMBERED
from .tokens import Token

_UNIT_MARK = regex.compile(r"[%‰°′″\p{Sc}\u3380-\u33df]")
_HAN_UNITS = frozenset("百千万萬億亿兆年月日")
_DAY = regex.compile(r"([0-3]?\d)(?:st|nd|rd|th)?")
_YEAR = regex.compile(r"\d{3,4}")
# Over one letter for each token: Day, Month, Year, "of" and the comma.
_DATE_SHAPE = regex.compile(r"(?:Do?M|MD)(?:[,o]?Y)?|M[,o]?Y")
_LONGEST_DATE = 5


class Date(NamedTuple):
    end: int
    parts: frozenset[str]  # the month, with its day or year or both


def date_at(tokens: Sequence[Token], start: int, lang: LanguageRules = ENGLISH) -> Date | None:
    """The date that starts at a token, in whichever order it is written."""
    if tokens[start].key not in lang.months and not tokens[start].key[0].isdigit():
        return None
    row = [_date_part(token, lang) for token in tokens[start : start + _LONGEST_DATE]]
    shape = _DATE_SHAPE.match("".join(letter for letter, _ in row))
    if shape is None:
        return None
    return Date(start + shape.end(), frozenset(part for _, part in row[: shape.end()] if part))


def _date_part(token: Token, lang: LanguageRules) -> tuple[str, str]:
    if token.key in lang.months and token.text not in ("may", "march"):
        return "M", token.key
    if day := _DAY.fullmatch(token.key):
        return "D", day[1].lstrip("0")
    if _YEAR.fullmatch(token.key):
        return "Y", token.key
    return "o" if token.key in lang.date_glue else "," if token.key == "," else "-", ""


def is_pronoun(tokens: Sequence[Token], place: int) -> bool:
    """The "one" of "which one" and "one of" counts nothing."""
    if tokens[place].key != "one":
        return False
    after = tokens[place + 1].key if place + 1 < len(tokens) else "?"
    before = tokens[place - 1].key if place else ""
    if before in ("the", "this", "that") and (after == "?" or after in FUNCTION_WORDS):
        return True
    return before in BEFORE_PRONOUN_ONE or (after in ("of", "another") and before not in NUMBERED)


def end_of_quantity(tokens: Sequence[Token], start: int, lang: LanguageRules = ENGLISH) -> int:
    """The end of the number at `start` with what belongs to it: 5 km/h, 30 °C, 5 mg per day, 3-1."""
    end = start + 1
    while end < len(tokens):
        if _goes_on(tokens[end - 1], tokens[end], lang):
            end += 1
        elif tokens[end].key == "per" and any(lang.unit_of(each.key) for each in tokens[end + 1 : end + 2]):
            end += 2
        else:
            break
    return end


def _goes_on(before: Token, token: Token, lang: LanguageRules) -> bool:
    if token.kind == "mark":
        return bool(_UNIT_MARK.match(token.key)) or (token.key == "/" and before.kind == "word")
    if token.kind == "word" and token.text.lower() == token.text.upper():
        # A script with no capitals writes its endings and particles right after a number.
        return before.kind == "number" and token.text in _HAN_UNITS
    if lang.unit_of(token.key) or before.key == "/":
        return True
    if before.kind != "number":
        return token.key in ("celsius", "fahrenheit")
    if token.kind == "number":
        return token.key[0].isdigit() and token.start == before.end + 1
    if before.end == token.start or (lang is ENGLISH and token.key in ("am", "pm", "bc", "ad", "bce", "ce")):
        return True
    if token.text.isupper() and regex.fullmatch(r"(?:19|20)\d\d", before.text):
        return False  # a 1992 TV film
    is_symbol = len(token.key) <= 4 and not token.text.istitle() and not lang.is_word(token.key)
    return (len(token.key) <= 2 or is_symbol) and not lang.is_stop_word(token.key)
