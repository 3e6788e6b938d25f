"""Looking up words, names and dates in a passage, on token boundaries."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.words import name_bases
from .quantities import Date, date_at
from .tokens import Token, tokenize

_OPTIONAL_SIGN = regex.compile(r"[\p{Sc}+]")


class Index:
    def __init__(
        self,
        text: str,
        is_used_nearby: Callable[[str], bool] = lambda key: False,
        lang: LanguageRules = ENGLISH,
    ) -> None:
        """`is_used_nearby` says whether the rest of the document has a word in lower case."""
        self.is_used_nearby = is_used_nearby
        self.lang = lang
        self.tokens = tokenize(text, lang)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self.tokens):
            for form in self._forms(token):
                self._places[form].append(place)
        self._stems = {lang.stem(token.key) for token in self.tokens if token.text.islower()}

    def find(self, wanted: Sequence[Token]) -> Iterator[tuple[int, int]]:
        """The character span of each place where the tokens stand in a row."""
        if (date := date_at(wanted, 0, self.lang)) and date.end == len(wanted):
            # "July 1776" and "4 July" both stand in "July 4, 1776".
            spans = ((start, other.end) for start, other in self._dates if date.parts <= other.parts)
        else:
            spans = ((start, start + len(wanted)) for start in self._rows(wanted))
        return ((self.tokens[start].start, self.tokens[end - 1].end) for start, end in spans)

    def find_relatives(self, wanted: Token) -> Iterator[tuple[int, int]]:
        """The span of each word that is made from the same name."""
        bases = name_bases(wanted.key) if self.lang is ENGLISH else set()
        for key, places in self._places.items():
            if key[:5] == wanted.key[:5] and bases & name_bases(key):
                yield from ((self.tokens[place].start, self.tokens[place].end) for place in places)

    def holds(self, phrase: str) -> bool:
        tokens = tokenize(phrase, self.lang)
        if len(tokens) > 1 and tokens[0].key in self.lang.articles:
            del tokens[0]
        return bool(tokens) and any(self.find(tokens))

    def uses_word(self, key: str) -> bool:
        """Whether the passage has the word in lower case, in the singular or the plural."""
        return self.lang.stem(key) in self._stems

    def capitalizes(self, key: str) -> bool:
        """Whether the passage treats the word as a name, which a sentence's first word does not show."""
        return not self.uses_word(key) and any(
            self._is_capital(place) and (not self._opens_sentence(place) or self._is_capital(place + 1))
            for place in self._places.get(key, ())
        )

    def leads_to_capital(self, words: Sequence[Token]) -> bool:
        """Whether the passage has these words right before a capitalized one."""
        return any(self._is_capital(start + len(words)) for start in self._rows(words))

    @cached_property
    def _dates(self) -> list[tuple[int, Date]]:
        dates: list[tuple[int, Date]] = []
        for start in range(len(self.tokens)):
            if (not dates or start >= dates[-1][1].end) and (date := date_at(self.tokens, start, self.lang)):
                dates.append((start, date))
        return dates

    def _rows(self, wanted: Sequence[Token]) -> Iterator[int]:
        for start in sorted(
            {place for form in self._forms(wanted[0]) for place in self._places.get(form, ())}
        ):
            found = self.tokens[start : start + len(wanted)]
            if len(found) == len(wanted) and all(map(self._supports, found, wanted)):
                is_other = (
                    self._is_mere_word(start, wanted[0]) if len(wanted) == 1 else _other_unit(found, wanted)
                )
                if not is_other:
                    yield start

    def _forms(self, token: Token) -> set[str]:
        return self.lang.forms_of(token.key) if token.kind == "word" else {_bare(token)}

    def _supports(self, found: Token, wanted: Token) -> bool:
        """A question may leave out a currency sign or a plus, and say "5-year" for "5 years"."""
        if wanted.key in (found.key, _bare(found)):
            return True
        if wanted.kind == "word" and self._forms(found) & self._forms(wanted):
            return True
        unit = self.lang.unit_of(wanted.key)
        return unit is not None and unit == self.lang.unit_of(found.key)

    def _is_mere_word(self, place: int, wanted: Token) -> bool:
        """The passage's "us", "Who" and "A" do not vouch for "US", "WHO" and vitamin "A"."""
        word = self.tokens[place]
        if not self.lang.is_stop_word(word.key):
            return False
        if self._opens_sentence(place) and word.text.istitle():
            return word.text != wanted.text or len(word.text) == 1
        return word.text.islower() and word.text != wanted.text

    def _is_capital(self, place: int) -> bool:
        return place < len(self.tokens) and self.tokens[place].text[0].isupper()

    def _opens_sentence(self, place: int) -> bool:
        return place == 0 or self.tokens[place - 1].key in ".!?:"


def _bare(token: Token) -> str:
    return _OPTIONAL_SIGN.sub("", token.key) if token.kind == "number" else token.key


def _other_unit(found: Sequence[Token], wanted: Sequence[Token]) -> bool:
    """Case matters in the symbol after a number: 5 mW is not 5 MW."""
    ours, theirs = found[1].text, wanted[1].text
    is_symbol = found[0].kind == "number" and len(ours) == 2
    return is_symbol and ours != theirs and not ours.islower() and not theirs.islower()
