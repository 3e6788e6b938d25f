"""The names and numbers of a text in another language than English, by its capitals and its dictionary."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en.words import is_proper
from ..question import Entity
from .index import Index
from .quantities import date_at, end_of_quantity
from .tokens import Token

_OPENS = regex.compile(r"(?r)(?:^|[.?!:¿¡…\n][\s\p{P}\d#]*|[«„“])[\s\"'#*-]*\Z")
_LOOK_BACK = 12  # characters, in which to see what a word follows
_LEAST_UNKNOWN = 4  # letters. A shorter word that no dictionary has is a particle or a symbol
_YEAR = regex.compile(r"(?:1\d|20)\d\d")


class Fact(NamedTuple):
    kind: Literal["name", "number"]
    tokens: Sequence[Token]


def plain_facts_of(
    text: str, tokens: Sequence[Token], passage: Index, is_wary: bool = False
) -> Iterator[Fact]:
    """Each date, each number with its unit, and each run of names. In lower case, a name is one word."""
    lang, start = passage.lang, 0
    named = _name_flags(text, tokens, passage, is_wary)
    while start < len(tokens):
        end, token = start + 1, tokens[start]
        if date := date_at(tokens, start, lang):
            end = date.end
            yield Fact("number", tokens[start:end])
        elif named[start]:
            while (
                end < len(tokens) and named[end] and "\n" not in text[tokens[end - 1].end : tokens[end].start]
            ):
                end += 1
            yield Fact("name", tokens[start:end])
        elif token.kind == "number" or token.key in lang.months:
            end = end_of_quantity(tokens, start, lang) if token.kind == "number" else end
            yield Fact("number", tokens[start:end])
        elif _is_name_in_lower_case(token, passage):
            yield Fact("name", [token])
        start = end


def entities_in(text: str, lang: LanguageRules, is_wary: bool = False) -> list[Entity]:
    """For a document that no NER model can read. `is_wary`, for hiding, takes a doubtful word for a name."""
    entities, index = [], Index(text, lang=lang)
    for kind, tokens in plain_facts_of(text, index.tokens, index, is_wary):
        own = text[tokens[0].start : tokens[-1].end]
        if kind == "name" and not own.islower():
            entities.append(Entity(own, "NAME", tokens[0].start, tokens[-1].end))
        elif kind == "number" and (len(tokens) > 1 or not own.isalpha()):
            is_date = _YEAR.fullmatch(own) or any(token.key in lang.months for token in tokens)
            entities.append(Entity(own, "DATE" if is_date else "CARDINAL", tokens[0].start, tokens[-1].end))
    return entities


def _name_flags(text: str, tokens: Sequence[Token], passage: Index, is_wary: bool) -> list[bool]:
    lang, flags = passage.lang, list[bool]()
    for place, token in enumerate(tokens):
        is_plain = token.kind != "word" or token.text == token.text.lower() or token.key.endswith("'")
        if is_plain or (token.key in lang.months and lang.capitalizes_nouns):
            flags.append(False)
        elif token.text[1:] != token.text[1:].lower():
            flags.append(True)
        elif _OPENS.search(text, max(token.start - _LOOK_BACK, 0), token.start):
            flags.append(_opens_with_name(token, passage, is_wary))
        else:
            # "Fischer" is a noun, and after "Joschka" a name. After "Luthers", a noun is only what he had.
            before = tokens[place - 1]
            goes_on = (
                place > 0 and flags[-1] and text[before.end : token.start] == " " and before.key[-1] != "s"
            )
            may_be_name = is_wary and is_proper(token.key) and before.key not in lang.articles
            is_noun = (lang.is_noun(token.text) and not may_be_name) or (
                not is_wary and lang.before_nouns.fullmatch(before.key)
            )
            flags.append(not is_noun or (goes_on and passage.leads_to_capital([before])))
    return flags


def _opens_with_name(token: Token, passage: Index, is_wary: bool) -> bool:
    """A sentence's first word has a capital anyway, so it takes more to tell."""
    lang, key = passage.lang, token.key
    if lang.is_stop_word(key) or lang.question_word.fullmatch(token.text) or passage.uses_word(key):
        return False
    if lang.is_noun(token.text):
        return is_wary and is_proper(key)
    if passage.capitalizes(key) or is_proper(key) or lang.is_place(key):
        return True
    return not lang.is_word(token.text.lower()) or (is_wary and not lang.often_opens(key))


def _is_name_in_lower_case(token: Token, passage: Index) -> bool:
    """A people, or a word that neither the language nor the document has."""
    lang = passage.lang
    if token.kind != "word" or not token.text.islower() or lang.is_stop_word(token.key):
        return False
    if lang.is_nationality(token.key):
        return True
    if not lang.has_dictionary or len(token.key) < _LEAST_UNKNOWN or lang.is_word(token.text):
        return False
    return not (passage.uses_word(token.key) or passage.is_used_nearby(token.key))
