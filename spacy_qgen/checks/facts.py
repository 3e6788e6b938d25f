"""Finding the names and numbers of an English question."""

from collections.abc import Iterator, Sequence

from ..lang.en.words import (
    CONTRACTION,
    FUNCTION_WORDS,
    NEVER_NAMES,
    NUMBERED,
    ONLY_INSIDE_NAMES,
    OPENERS,
    PARTICLES,
    is_derived,
    is_english,
    is_proper,
)
from ..text.index import Index
from ..text.plain_facts import Fact
from ..text.quantities import date_at, end_of_quantity, is_pronoun
from ..text.tokens import Token


def facts_of(tokens: Sequence[Token], passage: Index) -> Iterator[Fact]:
    """The names and numbers of a question, each with the words that belong to it."""
    named = _name_flags(tokens, passage)
    start = 0
    while start < len(tokens):
        end = start + 1
        if date := date_at(tokens, start):
            end = date.end
            yield Fact("number", tokens[start:end])
        elif named[start]:
            end = _end_of_name(tokens, named, start, passage)
            yield Fact("name", tokens[start:end])
        elif tokens[start].kind == "number" and not is_pronoun(tokens, start):
            end = end_of_quantity(tokens, start)
            is_labelled = start > 0 and tokens[start - 1].key in NUMBERED and end == start + 1
            yield Fact("number", tokens[start - is_labelled : end])
        elif _is_unknown_word(tokens[start], passage):
            yield Fact("name", tokens[start:end])
        start = end


def _name_flags(tokens: Sequence[Token], passage: Index) -> list[bool]:
    words = [token for token in tokens[1:] if token.kind == "word"]
    capitals = [token for token in words if not token.text.islower()]
    all_capitals = len(capitals) == len(words) and any(token.key in NEVER_NAMES for token in words)
    flags = []
    for place, token in enumerate(tokens):
        opens = place == 0 or tokens[place - 1].key in ".?!:"
        if token.kind == "mark" or not token.text[0].isalpha() or CONTRACTION.fullmatch(token.key):
            flags.append(False)
        elif all_capitals or (token.text.islower() and not capitals):
            flags.append(_is_name_in_any_case(token, passage, doubt=all_capitals))
        elif token.text.islower():
            flags.append(False)
        elif token.text in ONLY_INSIDE_NAMES:
            flags.append(not opens and (flags[-1] or tokens[place - 1].text == "The"))
        elif opens and token.text[1:] == token.text[1:].lower():
            flags.append(_opens_with_name(token, tokens[place + 1 : place + 2], passage))
        else:
            flags.append(True)
    return flags


def _is_name_in_any_case(token: Token, passage: Index, doubt: bool) -> bool:
    """Where a question's capitals tell nothing, the passage and the dictionary decide.

    With `doubt`, a word such as "bill" that may be a name is taken for one.
    """
    if token.kind != "word" or token.key in FUNCTION_WORDS:
        return False
    may_be = doubt and is_proper(token.key) and not passage.uses_word(token.key)
    return may_be or passage.capitalizes(token.key) or _is_unknown_word(token, passage)


def _opens_with_name(token: Token, rest: Sequence[Token], passage: Index) -> bool:
    """A sentence's first word has a capital anyway, so it takes more to tell."""
    if token.key in OPENERS or token.kind == "number":
        return False
    is_known = is_english(token.key) and not is_proper(token.key)
    if is_known and token.key.endswith(("ly", "ing", "ed")):
        return False
    if any(other.text[0].isupper() for other in rest):
        return True
    is_plain_there = is_known and passage.holds(token.text) and not passage.capitalizes(token.key)
    return not (is_plain_there or passage.uses_word(token.key))


def _is_unknown_word(token: Token, passage: Index) -> bool:
    """A word that is neither English nor the passage's own is a name, whatever its case."""
    if token.kind != "word" or CONTRACTION.fullmatch(token.key):
        return False
    is_acronym = "." in token.text and token.key not in ("eg", "ie", "am", "pm")
    if is_acronym or is_english(token.key) or passage.uses_word(token.key):
        return is_acronym
    return not (token.text.islower() and (is_derived(token.key) or passage.is_used_nearby(token.key)))


def _end_of_name(tokens: Sequence[Token], named: Sequence[bool], start: int, passage: Index) -> int:
    end = probe = start + 1
    # A possessive ends a name: "Warsaw's Old Town" is two.
    while probe < len(tokens) and not tokens[probe - 1].owns and not date_at(tokens, probe):
        if named[probe]:
            end = probe + 1
        elif tokens[probe].key in ("in", "for", "on"):
            # "Nobel Prize in" goes on to a name in the passage, so it must go on to the same one here.
            if probe != end or not passage.leads_to_capital(tokens[start : probe + 1]):
                break
        elif probe == end and tokens[probe].key[0].isdigit():
            # The number of "Hall 112" is part of the name, and that of "give Mara 5 mg" is not.
            return end + (end_of_quantity(tokens, probe) == probe + 1)
        elif tokens[probe].key not in PARTICLES or (probe == end and tokens[probe].key == "the"):
            break
        probe += 1
    return end
