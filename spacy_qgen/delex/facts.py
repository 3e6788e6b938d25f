"""Finding the names and numbers of a question, and looking them up in a passage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from .tokens import Token, tokenize
from .words import (
    FUNCTION_WORDS,
    MONTHS,
    NUMBERED,
    OPENERS,
    PARTICLES,
    UNITS,
    is_english,
    is_proper,
    singular,
)

_CURRENCY = regex.compile(r"\p{Sc}")
_UNIT_MARK = regex.compile(r"[%‰°′″\p{Sc}\u3380-\u33df]")
_ONLY_INSIDE_NAMES = frozenset({"I", "The", "Who", "What", "Which"})  # World War I, Doctor Who
_NEVER_NAMES = FUNCTION_WORDS - {"us", "may", "will", "who", "it", "i", "a", "the"}
_BEFORE_PRONOUN_ONE = frozenset(
    {"which", "no", "any", "each", "does", "can", "might", "would", "should", "do"}
)


class Fact(NamedTuple):
    kind: Literal["name", "number"]
    tokens: Sequence[Token]


class Index:
    """A passage's tokens, ready for look-ups on token boundaries."""

    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self.tokens):
            self._places[_bare(token)].append(place)
        self._stems = {singular(token.key) for token in self.tokens if token.text.islower()}

    def find(self, wanted: Sequence[Token]) -> Iterator[tuple[int, int]]:
        """The character span of each place where the tokens stand in a row."""
        for place in self._places.get(_bare(wanted[0]), ()):
            found = self.tokens[place : place + len(wanted)]
            if (
                len(found) == len(wanted)
                and all(map(_supports, found, wanted))
                and not _mere_word(found, wanted)
            ):
                yield found[0].start, found[-1].end

    def holds(self, phrase: str) -> bool:
        tokens = tokenize(phrase)
        if len(tokens) > 1 and tokens[0].key in ("the", "a", "an"):
            del tokens[0]
        return bool(tokens) and any(self.find(tokens))

    def uses_word(self, key: str) -> bool:
        """Whether the passage has the word in lower case, in the singular or the plural."""
        return singular(key) in self._stems

    def capitalizes(self, key: str) -> bool:
        """Whether the passage treats the word as a name, which a sentence's first word does not show."""
        return not self.uses_word(key) and any(map(self._is_in_a_name, self._places.get(key, ())))

    def leads_to_capital(self, words: Sequence[Token]) -> bool:
        """Whether the passage has these words right before a capitalized one."""
        places = self._places.get(_bare(words[0]), ())
        rows = (self.tokens[place : place + len(words) + 1] for place in places)
        return any(
            len(row) > len(words) and all(map(_supports, row, words)) and row[-1].text[0].isupper()
            for row in rows
        )

    def _is_in_a_name(self, place: int) -> bool:
        token = self.tokens[place]
        is_inner = place > 0 and self.tokens[place - 1].kind != "mark"
        return token.text[0].isupper() and (is_inner or self.leads_to_capital([token]))


def _bare(token: Token) -> str:
    return _CURRENCY.sub("", token.key) if token.kind == "number" else token.key


def _supports(found: Token, wanted: Token) -> bool:
    """A question may leave out a currency sign, and say "5-year" for "5 years"."""
    if wanted.key in (found.key, _bare(found)):
        return True
    return singular(wanted.key) in UNITS and singular(wanted.key) == singular(found.key)


def _mere_word(found: Sequence[Token], wanted: Sequence[Token]) -> bool:
    """The passage's "us" and "may" do not vouch for "US" and "May"."""
    word = found[0]
    return (
        len(found) == 1 and word.key in FUNCTION_WORDS and word.text.islower() and word.text != wanted[0].text
    )


def facts_of(tokens: Sequence[Token], passage: Index) -> Iterator[Fact]:
    """The names and numbers of a question, each with the words that belong to it."""
    named = _name_flags(tokens, passage)
    start = 0
    while start < len(tokens):
        end = start + 1
        if named[start]:
            end = _end_of_name(tokens, named, start, passage)
            yield Fact("name", tokens[start:end])
        elif tokens[start].kind == "number" and not _is_pronoun(tokens, start):
            end = _end_of_number(tokens, start)
            is_labelled = start > 0 and tokens[start - 1].key in NUMBERED and end == start + 1
            yield Fact("number", tokens[start - is_labelled : end])
        elif _is_unknown_word(tokens[start], passage):
            yield Fact("name", tokens[start:end])
        start = end


def _name_flags(tokens: Sequence[Token], passage: Index) -> list[bool]:
    words = [token for token in tokens[1:] if token.kind == "word"]
    capitals = [token for token in words if not token.text.islower()]
    title_case = len(capitals) == len(words) and any(token.key in _NEVER_NAMES for token in words)
    flags = []
    for place, token in enumerate(tokens):
        before = tokens[place - 1] if place else None
        if token.kind == "mark" or not token.text[0].isalpha() or _is_contraction(token):
            flags.append(False)
        elif title_case or token.text.islower():
            # Capitals tell nothing here, so the passage and the dictionary decide.
            silent = title_case or not capitals
            known = passage.capitalizes(token.key) or _is_unknown_word(token, passage)
            flags.append(silent and known and token.kind == "word" and token.key not in FUNCTION_WORDS)
        elif token.text in _ONLY_INSIDE_NAMES:
            flags.append(bool(flags) and flags[-1])
        elif (before is None or before.key in ".?!:") and token.text[1:] == token.text[1:].lower():
            flags.append(_opens_with_name(token, tokens[place + 1 : place + 2], passage))
        else:
            flags.append(True)
    return flags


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


def _is_contraction(token: Token) -> bool:
    return (
        regex.fullmatch(r"\w+n't|(i|you|we|they|he|she|it|wh\w+|how|there)'(m|re|ve|d|ll)", token.key)
        is not None
    )


def _is_unknown_word(token: Token, passage: Index) -> bool:
    """A word that is neither English nor the passage's own is a name, whatever its case."""
    if token.kind != "word" or _is_contraction(token):
        return False
    is_acronym = "." in token.text and token.key not in ("eg", "ie", "am", "pm")
    return is_acronym or (not is_english(token.key) and not passage.uses_word(token.key))


def _is_pronoun(tokens: Sequence[Token], place: int) -> bool:
    """The "one" of "which one" and "one of" counts nothing."""
    if tokens[place].key != "one":
        return False
    after = tokens[place + 1].key if place + 1 < len(tokens) else "?"
    before = tokens[place - 1].key if place else ""
    stands_alone = before in ("the", "this", "that") and (after == "?" or after in FUNCTION_WORDS)
    return (
        stands_alone
        or before in _BEFORE_PRONOUN_ONE
        or (after in ("of", "another") and before not in NUMBERED)
    )


def _end_of_name(tokens: Sequence[Token], named: Sequence[bool], start: int, passage: Index) -> int:
    end = probe = start + 1
    while probe < len(tokens) and not tokens[probe - 1].owns:  # "Warsaw's Old Town" is two names
        if named[probe]:
            end = probe + 1
        elif tokens[probe].key in ("in", "for", "on"):
            # "Nobel Prize in" goes on to a name in the passage, so it must go on to the same one here.
            if probe != end or not passage.leads_to_capital(tokens[start : probe + 1]):
                break
        elif tokens[probe].key not in PARTICLES or (probe == end and tokens[probe].key == "the"):
            break
        probe += 1
    # A number that follows is part of the name: Hall 112, and May 3, 1931.
    if end < len(tokens) and tokens[end].key[0].isdigit() and not tokens[end - 1].owns:
        dated = tokens[end - 1].key in MONTHS and len(tokens[end].key) < 3
        end += 1
        rest = "".join(token.key for token in tokens[end : end + 2])
        if dated and regex.fullmatch(r",\d{4}", rest):
            return end + 2
        if end < len(tokens) and _is_unit(tokens[end - 1], tokens[end]):
            return end - 1  # "give Mara 5 mg": the number is a quantity after all
    return end


def _end_of_number(tokens: Sequence[Token], start: int) -> int:
    end = start + 1
    while end < len(tokens) and _is_unit(tokens[end - 1], tokens[end]):
        end += 1
    if end < len(tokens) and tokens[end].key in MONTHS and tokens[end].text[0].isupper():
        has_year = end + 1 < len(tokens) and regex.fullmatch(r"\d{4}", tokens[end + 1].key)
        end += 2 if has_year else 1
    return end


def _is_unit(before: Token, token: Token) -> bool:
    """Whether `token` goes on with the quantity that `before` begins or continues: 5 km/h, 30 °C."""
    if token.kind == "mark":
        return bool(_UNIT_MARK.match(token.key)) or (token.key == "/" and before.kind == "word")
    if singular(token.key) in UNITS or before.key == "/":
        return True
    if token.kind == "number":
        return False
    if before.kind != "number":
        return token.key in ("celsius", "fahrenheit")
    if before.end == token.start or token.key in ("am", "pm", "bc", "ad", "bce", "ce"):
        return True
    if token.text.isupper() and regex.fullmatch(r"(?:19|20)\d\d", before.text):
        return False  # a 1992 TV film
    short = len(token.key) <= 2 or (
        len(token.key) <= 4 and not token.text.istitle() and not is_english(token.key)
    )
    return short and token.key not in FUNCTION_WORDS
