"""Whether a hyphen at the end of a line belongs to its word, as in "salt-crusted", or only breaks it."""

from collections.abc import Container

import regex

from ..lang.en.words import is_english


def words_in(text: str) -> set[str]:
    return set(regex.findall(r"\w+(?:-\w+)*", text.lower()))


def across_lines(head: str, tail: str, words: Container[str]) -> str:
    """What stands between the two parts. The document's own `words` say best whether a hyphen stays."""
    first, second = head.lower(), tail.lower()
    if tail in ("and", "or") and not is_english(first + second):
        return "- "  # pre- and post-war
    if f"{first}-{second}" in words or not (first + second).isalpha():
        return "-"
    if first + second in words or is_english(first + second):
        return ""
    is_name = tail[0].isupper() and not head.isupper()
    are_words = all(len(part) > 2 and is_english(part) for part in (first, second))
    return "-" * (is_name or are_words or len(first) == 1)
