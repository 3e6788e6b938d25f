"""Other numbers for a key, in the notation of its language."""

import random

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en import numbers as english

_SWAPPED = str.maketrans(".,", ",.")
_MARK = regex.compile(r"(?<=\d)[.,](?=\d)")
_SPACE = regex.compile(r"(?<=\d)[ \u00a0\u202f](?=\d{3}(?!\d))")
_YEAR = regex.compile(r"(?<![\d.,])(?:1\d|20)\d\d(?!\d)")
# An ordinal, an hour, a month or a day, and a number that is 1.5 in Spain and 1500 in Mexico.
_UNFIT = regex.compile(
    r"\d(?:\.(?!\d)|[ºª月日時]|(?:e|er|\s?h|\sUhr|\sheures)\b)|(?:las|alle|às) \d|\d,\d{3}\b"
)
_POINT = regex.compile(r"\d\.\d\d?\b")


def is_amount(text: str, lang: LanguageRules) -> bool:
    """Whether other numbers could take its place. A day or an ordinal has bounds that only English knows."""
    if lang is ENGLISH:
        return english.is_amount(text)
    has_month = not lang.months.isdisjoint(text.casefold().split())
    if (has_month or _UNFIT.search(text)) and not _YEAR.search(text):
        return False
    return english.is_amount(_plain(text, lang)) and bool(regex.search(r"[0-9]", text))


def other_amounts(text: str, lang: LanguageRules, rng: random.Random) -> list[str]:
    if lang is ENGLISH:
        return english.other_amounts(text, rng)
    percent = lang.percent.search(text)
    others = english.other_amounts(_plain(lang.percent.sub("%", text), lang), rng)
    if space := _SPACE.search(text):
        others = [regex.sub(r"(?<=\d),(?=\d{3})", space[0], each) for each in others]
    others = [each.replace("%", percent[0]) for each in others] if percent else others
    return list(map(_swapped, others)) if _has_decimal_comma(text, lang) else others


def _plain(text: str, lang: LanguageRules) -> str:
    return _SPACE.sub(",", _swapped(text) if _has_decimal_comma(text, lang) else text)


def _has_decimal_comma(text: str, lang: LanguageRules) -> bool:
    return lang.has_decimal_comma and not _POINT.search(text)


def _swapped(text: str) -> str:
    return _MARK.sub(lambda mark: mark[0].translate(_SWAPPED), text)
