"""The step that keeps each item in its document's language. A model that slips does so into English."""

from collections.abc import Iterator, Sequence

import regex

from ..ask.records import Item, Verdict
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..question import Rejection


def check_language(items: Sequence[Item]) -> Iterator[Verdict]:
    for item in items:
        texts = (item.text, "" if item.task.answer else item.answer or "")
        if any(is_in_english(text, item.task.passage.source, item.lang) for text in texts):
            yield Rejection(item.text, "wrong_language", f"it is in English, and not in {item.lang.name}")
        else:
            yield item


def is_in_english(text: str, passage: str, lang: LanguageRules) -> bool:
    """By its small words. Those of an English title that the passage quotes do not count."""
    if lang is ENGLISH:
        return False
    words, quoted = (regex.findall(r"\p{L}+", each.casefold()) for each in (text, passage))
    english = sum(
        word in ENGLISH.stop_words and not lang.is_stop_word(word) for word in set(words) - set(quoted)
    )
    return english > sum(word in lang.stop_words and word not in ENGLISH.stop_words for word in set(words))
