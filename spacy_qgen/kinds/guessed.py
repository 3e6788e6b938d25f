"""Distractors for a writer with a chat model: it proposes them, and those of the key's form are kept."""

from collections.abc import Iterator, Sequence
from itertools import islice

import regex

from ..ask.records import Guesser, Item
from ..checks.language import is_in_english
from ..delex.placeholders import PLACEHOLDER
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.phrases import UNSUITABLE
from ..lang.en.words import is_derived
from ..text.compare import has_forms, holds, words
from ..text.locate import find
from .amounts import is_amount, other_amounts
from .likeness import written_like

_SHORT_WORDS = 4
_AMOUNTS = 5


def candidates(items: Sequence[Item], guesser: Guesser, seed: int) -> list[list[str]]:
    """Those that have the key's form, and are neither the key again nor each other."""
    guesses = iter(guesser([item for item in items if not is_an_amount(item)]))
    return [
        list(islice(_amounts(item, seed), _AMOUNTS) if is_an_amount(item) else _fitting(item, next(guesses)))
        for item in items
    ]


def has_hidden_amount(item: Item) -> bool:
    key = item.task.whole_answer or item.answer or ""
    return is_an_amount(item) and item.task.mask().hide(key) != key


def is_an_amount(item: Item) -> bool:
    return (
        is_amount(key := item.answer or "", item.lang)
        and len(key.split()) <= _SHORT_WORDS
        and bool(regex.search(r"\d", key))
    )


def _amounts(item: Item, seed: int) -> Iterator[str]:
    amounts = other_amounts(item.answer or "", item.lang, item.rng(seed, "amounts"))
    return (each for each in amounts if not holds(item.text, each, item.lang))


def _fitting(item: Item, guesses: Sequence[str]) -> Iterator[str]:
    key, text = item.answer or "", item.task.source.outline.text
    taken, names = [key], item.task.source.peers.names
    for guess in guesses:
        is_unfit = (
            item.lang.of_the_above.match(guess) or PLACEHOLDER.search(guess) or not words(guess, item.lang)
        )
        if is_unfit or is_in_english(guess, item.task.passage.source, item.lang):
            continue
        if (
            item.lang is ENGLISH
            and (word := UNSUITABLE.search(guess))
            and word[0].lower() not in text.lower()
        ):
            continue
        if any(_is_made_up(word, item) for word in regex.findall(r"\b\p{Ll}{4,}\b", guess)):
            continue
        guess = guess if guess in names else written_like(guess, key, item.lang)
        is_alike = (
            abs(len(words(guess, item.lang)) - len(words(key, item.lang)))
            <= 2 + len(words(key, item.lang)) // 2
        )
        if (
            is_alike
            and not find(item.text, item.lang.article.sub("", guess))
            and not any(_is_the_same(guess, each, item.lang) for each in taken)
        ):
            taken.append(guess)
            yield guess


def _is_made_up(word: str, item: Item) -> bool:
    """Most often it is a misspelt term."""
    is_known = not item.lang.has_dictionary or item.lang.is_word(word)
    return not (
        is_known or (item.lang is ENGLISH and is_derived(word)) or item.task.source.outline.uses_word(word)
    )


def _is_the_same(first: str, second: str, lang: LanguageRules) -> bool:
    """Of two terms, one may hold the other. Two sentences may differ only in a "not", or in their order."""
    if max(len(first.split()), len(second.split())) > _SHORT_WORDS:
        return words(first, lang) == words(second, lang)
    a, b = (
        {lang.lemma(word) for word in regex.findall(r"\w+", lang.article.sub("", each.lower()))}
        for each in (first, second)
    )
    return has_forms(a, b, lang) or has_forms(b, a, lang)
