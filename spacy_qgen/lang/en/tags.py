"""A sentence as words with one-letter tags, from the pipeline's tagger or else from a lexicon.

N noun, P proper noun, A adjective, C number, D determiner, V verb, G and E participles in -ing and -ed,
X auxiliary, R adverb, O pronoun, I preposition, F "of", S subordinator, T "to", & conjunction, ' possessive,
- a hyphen inside a word. Commas, brackets and quotation marks stand for themselves, and . for the rest.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Token

Lexicon = Mapping[str, tuple[str, int]]  # a word's usual tag, and how common it is, from 0 to 4

_TAGS = {
    "NOUN": "N", "PROPN": "P", "ADJ": "A", "NUM": "C", "DET": "D", "VERB": "V", "AUX": "X", "ADV": "R",
    "PRON": "O", "ADP": "I", "SCONJ": "S", "CCONJ": "&", "PART": "R", "X": "N", "INTJ": "R",
}  # fmt: skip
_FINE_TAGS = {"VBG": "G", "VBN": "E", "TO": "T", "POS": "'", "PRP$": "D"}
_MARKS = {",": ",", "(": "(", ")": ")", "[": "(", "]": ")", '"': '"', "“": '"', "”": '"'}
_ENDINGS = {
    "R": ("ly",),
    "G": ("ing",),
    "E": ("ed",),
    "A": ("al", "ic", "ous", "ive", "able", "ible", "ful", "less", "ar"),
}


class Word(NamedTuple):
    token: Token
    text: str  # in lower case
    tag: str
    commonness: int


def words_of(tokens: Sequence[Token], lexicon: Lexicon) -> list[Word]:
    words: list[Word] = []
    for token in tokens:
        text = token.lower_
        usual, commonness = lexicon.get(text, ("", 0))
        before = words[-1].tag if words else ""
        tag = _mark(token) or tag_of(token) or _guess(token, usual, before)
        words.append(Word(token, text, tag, commonness))
    return words


def tag_of(token: Token) -> str:
    """Empty where the pipeline has no tagger."""
    if token.lower_ == "of":
        return "F"
    return _FINE_TAGS.get(token.tag_) or _TAGS.get(token.pos_, "." if token.pos else "")


def usual_tag(text: str, lexicon: Lexicon) -> str:
    """Of a lower-case word out of context."""
    by_ending = (tag for tag, endings in _ENDINGS.items() if text.endswith(endings))
    return lexicon[text][0] if text in lexicon else next(by_ending, "N")


def _mark(token: Token) -> str:
    if token.text == "-" and not token.whitespace_ and token.i and not token.nbor(-1).whitespace_:
        return "-"
    return _MARKS.get(token.text, "")


def _guess(token: Token, usual: str, before: str) -> str:
    if token.is_punct:
        return usual or "."
    if token.like_num and usual in ("", "C"):
        return "C"
    if token.text[0].isupper() and (not usual or (before and usual in "NAVGE")):
        return "P"
    tag = usual or usual_tag(token.lower_, {})
    if tag == "V" and before in ("D", "A", "F", "'"):
        return "N"
    if tag == "N" and before == "O":
        return "V"
    return "N" if tag == "P" and token.is_lower else tag
