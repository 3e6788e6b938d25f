"""Whether a distractor looks like its key, and is still another thing."""

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.numbers import is_amount
from ..lang.en.phrases import ARTICLE, UNSUITABLE, indefinite_article
from ..lang.en.tags import usual_tag
from ..lang.en.words import FUNCTION_WORDS, is_english, is_proper, stem
from ..plan.targets.ranker import shipped
from ..text.compare import content_words, holds, words

_TERM_WORDS = 4


def tidied(guess: str, is_name: bool) -> str:
    """Empty if it is of no use. The generator writes names in lower case, and makes some words up."""
    own = regex.sub(r"^(?:(?:in|on|at|to|by|from) )?(?:(?:the|an?) )?|\.$", "", guess.lower()).split()
    is_known = all(map(is_proper if is_name else is_english, own))
    if not is_known or UNSUITABLE.search(guess) or any(len(word) < 3 or is_amount(word) for word in own):
        return ""
    return " ".join(own).title() if is_name else " ".join(own)


def written_like(text: str, key: str, lang: LanguageRules = ENGLISH) -> str:
    """With the key's article and capital."""
    if lang is not ENGLISH:
        return _without_adding(text, key, lang)
    if (
        text[1:].islower()
        and key.islower()
        and len(first := text.split()[0]) > 1
        and is_english(first.lower())
    ):
        text = text.lower()
    if ARTICLE.match(text) and not ARTICLE.match(key) and len(key.split()) <= _TERM_WORDS:
        text = ARTICLE.sub("", text)
    elif (article := ARTICLE.match(key)) and not ARTICLE.match(text) and len(key.split()) <= _TERM_WORDS + 1:
        text = ("the " if article[0].lower() == "the " else f"{indefinite_article(text)} ") + text
    return capitalized(text) if key[0].isupper() else text


def _without_adding(text: str, key: str, lang: LanguageRules) -> str:
    """An article has a gender, so one can only be taken away."""
    if not lang.article.match(key) and len(key.split()) <= _TERM_WORDS:
        text = lang.article.sub("", text)
    first = text.partition(" ")[0]
    if key[0].islower() and first.istitle() and lang.is_word(first.lower()) and not lang.is_noun(first):
        return text[0].lower() + text[1:]
    return capitalized(text) if key[0].isupper() and not lang.is_noun(key.split()[0]) else text


def capitalized(text: str) -> str:
    """Unless its first word has a case of its own, as "pH" does."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def has_form_of(text: str, key: str, question: str, is_name: bool) -> bool:
    own, keys = words(text), words(key)
    if not own or not keys or abs(len(own) - len(keys)) > 1 or text.isupper() != key.isupper():
        return False
    if {"and", "or"} & set(own) or own[-1] in FUNCTION_WORDS or holds(question, text):
        return False
    # A word that only the key shares with the question would point to it.
    if not content_words(key) & content_words(question) <= content_words(text):
        return False
    return is_name or _inflection(own[-1]) == _inflection(keys[-1])


def _inflection(word: str) -> tuple[str, bool]:
    is_plural = word.endswith(("s", "ae")) and not word.endswith(("ss", "us", "is", "ics", "gas"))
    return usual_tag(word, shipped().lexicon).replace("P", "N"), is_plural


def is_akin(first: str, second: str) -> bool:
    """Whether one may be the other again: a part of it, its initials, or of the same root."""
    a, b = ([stem(word)[:6] for word in words(text)] for text in (first, second))
    initials = {"".join(word[0] for word in own) for own in (a, b) if len(own) > 1}
    shares_more_than_its_head = bool(set(a[:-1]) & set(b) or set(b[:-1]) & set(a))
    return set(a) <= set(b) or set(b) <= set(a) or bool(initials & {*a, *b}) or shares_more_than_its_head
