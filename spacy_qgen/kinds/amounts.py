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
_ORDINAL = regex.compile(r"\d(?:\.(?!\d)|[ºª]|e\b|er\b)")


def is_amount(text: str, lang: LanguageRules) -> bool:
    """Whether other numbers could take its place. A day or an ordinal has bounds that only English knows."""
    if lang is ENGLISH:
        return english.is_amount(text)
    has_month = not lang.months.isdisjoint(text.casefold().split())
    if (has_month or _ORDINAL.search(text)) and not _YEAR.search(text):
        return False
    return english.is_amount(_plain(text, lang)) and bool(regex.search(r"[0-9]", text))


def other_amounts(text: str, lang: LanguageRules, rng: random.Random) -> list[str]:
    if lang is ENGLISH:
        return english.other_amounts(text, rng)
    others = english.other_amounts(_plain(text, lang), rng)
    if space := _SPACE.search(text):
        others = [regex.sub(r"(?<=\d),(?=\d{3})", space[0], each) for each in others]
    return [_swapped(each, lang) for each in others]


def _plain(text: str, lang: LanguageRules) -> str:
    return _SPACE.sub(",", _swapped(text, lang))


def _swapped(text: str, lang: LanguageRules) -> str:
    return _MARK.sub(lambda mark: mark[0].translate(_SWAPPED), text) if lang.has_decimal_comma else text
