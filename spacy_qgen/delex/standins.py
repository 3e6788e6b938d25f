"""Spellable stand-ins for text that a model would lose or must not see.

T5 reads "Łódź" as "ód" and "5 µg" as "5 g", and an untuned model ignores "[Name 0]". It does copy
"Lodz", "5 ug" and "Varnok", which can be swapped back.
"""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import count, product

import regex
from anyascii import anyascii

from ..lang.en.words import FUNCTION_WORDS
from ..text.edits import Edit
from ..text.tokens import fold
from .placeholders import MODEL_TOKEN

_NUMERIC_LABELS = frozenset({"CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT", "TIME"})
_SYMBOL_NAMES = {
    "<": "less than", ">": "greater than", "≤": "at most", "≥": "at least", "≠": "not equal to",
    "~": "approx.", "≈": "approx.", "×": "multiplied by", "±": "plus or minus", "→": "-->",
}  # fmt: skip
_BRACKETS = str.maketrans("{}^", "()*")
_DECORATION = regex.compile(r"[™®©\p{Cf}\p{Cc}]")


def _whole(text: str) -> str:
    """A pattern for `text` that does not match inside a longer word or number."""
    body = r"\s+".join(map(regex.escape, text.split()))
    return rf"(?<!\w|\d[.,](?=\d)){body}(?!\w|(?<=\d)[.,]\d)"


class StandIns:
    """The stand-ins of one passage. None occurs in the passage, so swapping back is unambiguous."""

    def __init__(self, passage: str, spells: Callable[[str], bool]) -> None:
        self._passage = passage
        self._spells = spells
        self._stand_ins: dict[str, str] = {}
        self._originals: dict[str, str] = {}  # by folded stand-in

    def for_entity(self, text: str, label: str) -> str:
        """A made-up name, year or number that hides an entity."""
        if label == "DATE":
            return self._assign(text, map(str, count(1811, 7)))
        return self._assign(text, map(str, count(217, 13)) if label in _NUMERIC_LABELS else _names())

    def for_unspellable(self, start: int, end: int) -> Iterator[Edit]:
        """An edit for each word between two offsets that the model cannot spell."""
        lost = "".join(
            regex.escape(char)
            for char in sorted(set(self._passage[start:end]))
            if not char.isspace() and not self._spells(f"a{char}a")
        )
        word = rf"(?:[\w\p{{N}}{lost}]|(?<=\d)[.,](?=\d))+"
        pattern = regex.compile(rf"(?P<token>{MODEL_TOKEN.pattern})|\{{[^{{}}\n]{{1,40}}\}}|{word}")
        is_lost = regex.compile(f"[{lost}]" if lost else "(?!)")
        for match in pattern.finditer(self._passage, start, end):
            if match["token"]:
                # Spaces keep the stand-in a word of its own in "<s>text</s>".
                yield Edit(*match.span(), f" {self._assign(match[0], _names())} ")
            elif is_lost.search(match[0]):
                yield Edit(*match.span(), self._respell(match[0]))

    def restore(self, text: str) -> str:
        if not self._originals:
            return text
        used = (each for each in self._stand_ins.values() if fold(each) in self._originals)
        pattern = "|".join(map(_whole, sorted(used, key=len, reverse=True)))
        return regex.sub(f"(?i){pattern}", lambda match: self._originals.get(fold(match[0]), match[0]), text)

    def _respell(self, text: str) -> str:
        bare = _DECORATION.sub("", text)
        if not bare:
            return " "
        plain = unicodedata.normalize("NFKC", bare)
        if fold(plain) == fold(bare) and self._spells(plain) and not self._is_free(plain, text):
            return plain  # the passage also has "filtered" beside "ﬁltered", and either will do
        return self._assign(text, _spellings(bare))

    def _assign(self, text: str, candidates: Iterator[str]) -> str:
        if text not in self._stand_ins:
            stand_in = next(
                candidate
                for tries, candidate in enumerate(candidates)
                # A vocabulary that spells nothing still gets a stand-in, and the guard has the last word.
                if self._is_free(candidate, text) and (self._spells(candidate) or tries > 20)
            )
            self._stand_ins[text] = stand_in
            self._originals[fold(stand_in)] = text
        return self._stand_ins[text]

    def _is_free(self, candidate: str, text: str) -> bool:
        key = fold(candidate)
        # The model writes "a" and "to" of its own accord, so they cannot stand for anything.
        if not key or key in self._originals or key in FUNCTION_WORDS or (len(key) == 1 and key != "-"):
            return False
        # "Brindle" is free to stand for "Brindle™" where the passage never has it without the sign.
        rest = self._passage if candidate == text else self._passage.replace(text, " ")
        return regex.search(f"(?i){_whole(candidate)}", rest) is None


def _spellings(text: str) -> Iterator[str]:
    """Stand-ins for `text`, the most telling first."""
    if text in _SYMBOL_NAMES:
        yield _SYMBOL_NAMES[text]
    elif len(text) == 1 and unicodedata.name(text, "").startswith("GREEK"):
        yield unicodedata.name(text).split()[-1].lower()
    yield unicodedata.normalize("NFC", text)
    yield anyascii(text).translate(_BRACKETS).strip()
    yield " ".join(
        anyascii("".join(f" {_SYMBOL_NAMES[c]} " if c in _SYMBOL_NAMES else c for c in text)).split()
    )
    yield from _names()


def _names() -> Iterator[str]:
    for length in count(1):
        for *middle, first in product(*[("nok", "dell", "wick", "mund", "ston")] * length, _SYLLABLES):
            yield first + "".join(middle)


_SYLLABLES = ("Var", "Tel", "Bor", "Kes", "Dal", "Fen", "Gor", "Hal", "Jor", "Mer", "Pol", "Ros")
