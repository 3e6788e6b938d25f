"""Whether a hyphen at the end of a line belongs to its word, as in "salt-crusted", or only breaks it."""

from collections.abc import Container

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH


def words_in(text: str) -> set[str]:
    return set(regex.findall(r"\w+(?:-\w+)*", text.lower()))


def across_lines(head: str, tail: str, words: Container[str], lang: LanguageRules = ENGLISH) -> str:
    """What stands between the two parts. The document's own `words` say best whether a hyphen stays."""
    first, second = head.lower(), tail.lower()

    def is_word(word: str) -> bool:
        return lang.is_word(word) or lang.is_noun(word.capitalize())

    is_conjunction = tail in ("and", "or") if lang is ENGLISH else lang.one_of_several.fullmatch(tail)
    if is_conjunction and not is_word(first + second):
        return "- "  # pre- and post-war
    if f"{first}-{second}" in words or not (first + second).isalpha():
        return "-"
    if first + second in words or is_word(first + second):
        return ""
    is_name = tail[0].isupper() and not head.isupper()
    are_words = all(len(part) > 2 and is_word(part) for part in (first, second))
    return "-" * (is_name or are_words or (len(first) == 1 and lang is ENGLISH))
