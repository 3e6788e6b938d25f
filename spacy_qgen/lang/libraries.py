"""What libraries know of a language. Each answer is empty for a language that its library lacks."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import regex
from babel import Locale, UnknownLocaleError
from spacy.util import get_lang_class
from Stemmer import Stemmer

_SPELT = (*range(101), *range(200, 1000, 100), *range(1000, 20_001, 1000))
_POWERS = (10**6, 10**9, 10**12)
_UNITS = (
    "second minute hour day week month year decade century percent degree inch foot yard mile meter "
    "kilometer centimeter millimeter acre hectare gram kilogram milligram ounce pound tonne liter milliliter "
    "gallon watt kilowatt megawatt volt ampere joule calorie hertz byte kilobyte megabyte gigabyte"
)


@cache
def in_spacy(code: str) -> Any:
    """The language's defaults, which need none of its tokenizer's dependencies, or None."""
    try:
        return get_lang_class(code).Defaults
    except ImportError:
        return None


@cache
def locale(code: str) -> Locale | None:
    try:
        return Locale.parse(code)
    except (UnknownLocaleError, ValueError):
        return None


@cache
def dictionary(code: str) -> Mapping[str, str]:
    """The lemma of each form of a word."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(code)
    except ValueError:
        return {}


def stemmer(code: str) -> Callable[[str], str]:
    try:
        return Stemmer(code).stemWord
    except KeyError:
        return str


def abbreviations(code: str) -> frozenset[str]:
    """With their dots."""
    own = (known.tokenizer_exceptions or ()) if (known := in_spacy(code)) else ()
    return frozenset(each for each in own if each.endswith(".") and each[0].isalpha())


def number_words(code: str) -> dict[str, str]:
    """The digits for each form of a number, with spaces for its hyphens. An ordinal's end in a dot."""
    from unicode_rbnf import FormatPurpose, RbnfEngine

    if code not in RbnfEngine.get_supported_languages():
        return {}
    engine, found = RbnfEngine.for_language(code), dict[str, str]()

    def spelt(number: int, purpose: FormatPurpose) -> list[str]:
        with suppress(Exception):  # it has a class of its own for each rule that a language lacks
            return [
                each.casefold() for each in engine.format_number(number, purpose).text_by_ruleset.values()
            ]
        return []

    for number in _SPELT:
        found |= dict.fromkeys(spelt(number, FormatPurpose.ORDINAL), f"{number}.")
        # Many languages have one word for "one" and "a".
        found |= dict.fromkeys(spelt(number, FormatPurpose.CARDINAL) if number != 1 else (), str(number))
    for power in _POWERS:
        for each in (*spelt(power, FormatPurpose.CARDINAL), *spelt(2 * power, FormatPurpose.CARDINAL)):
            found.setdefault(each.split()[-1], str(power))
    spaced = {" ".join(words.replace("-", " ").split()): digits for words, digits in found.items()}
    return {words: digits for words, digits in spaced.items() if words.replace(" ", "").isalpha()}


def months(code: str) -> frozenset[str]:
    uses = own.months.values() if (own := locale(code)) else ()
    return frozenset(name.casefold() for use in uses for name in use["wide"].values() if name.isalpha())


def units(code: str) -> dict[str, str]:
    """The English name for each word or symbol that stands for a unit after a number."""
    from babel.units import format_unit

    forms = [(unit, count, size) for unit in _UNITS.split() for count in (1, 5) for size in ("long", "short")]
    found = {}
    for unit, count, size in forms if (own := locale(code)) else ():
        words = regex.findall(r"\p{L}+", format_unit(count, unit, size, locale=own))  # type: ignore[arg-type]
        if len(words) == 1:
            found[words[0].casefold()] = unit
    return found


def nationalities(code: str) -> frozenset[str]:
    """The names of languages, which serve as the adjectives of their peoples too."""
    names = own.languages.items() if (own := locale(code)) else ()
    return frozenset(name.casefold() for each, name in names if len(each) == 2 and name.isalpha())


def places(code: str) -> frozenset[str]:
    """Countries and large cities."""
    if not (own := locale(code)):
        return frozenset()
    cities = (zone.get("city", "") for zone in own.time_zones.values())
    return frozenset(name.casefold() for name in (*own.territories.values(), *cities) if name.isalpha())
