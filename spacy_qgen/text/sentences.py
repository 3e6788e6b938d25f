"""The one sentence splitter."""

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex
from spacy.lang.en import English
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.words import BEFORE_NUMBERS
from .blocks import after_marker, find_blocks

_SENTENCE_CHARS = 600
_SENTENCE_PIECE = regex.compile(
    rf"\S(?:.{{0,{_SENTENCE_CHARS - 1}}}(?<=\S)(?!\S)|\S{{{_SENTENCE_CHARS - 1}}})", regex.S
)
_AFTER_ABBREVIATION = regex.compile(rf"(?<=\b(?i:{'|'.join(sorted(BEFORE_NUMBERS))})\.\s+)[\p{{Ll}}\d]")
_OPENING = regex.compile(r"(?r)\s(?:«\s|[\"'“‘(\[¿¡„«»])*")
_WIDE_STOP = regex.compile(r"[。！？][」』）”]*+\s*+(?![。！？と])")  # no space follows it
_english = cache(English)


class Sentence(NamedTuple):
    start: int
    end: int
    kind: str  # that of its block
    paragraph: int  # a heading or a list counts with the text that it introduces or follows
    section: int  # no passage grows across sections
    joint: str  # what leads from it to the next sentence on a single line


def sentences_of(doc: Doc, lang: LanguageRules = ENGLISH) -> list[Sentence]:
    """Split by punctuation and layout. A parser's boundaries would shift with every wrapped line."""
    text = doc.text
    # German's own tokenizer keeps the dot on every number, and so would run on after a year.
    starts = _starts(doc if lang is ENGLISH or doc.lang_ == "en" else _english().tokenizer(text))
    starts = [start for start in starts if not _AFTER_ABBREVIATION.match(text, start)]
    if lang is not ENGLISH:
        own = (start for start in starts if not _follows_a_mere_dot(text, start, lang))
        starts = sorted({*own, *(stop.end() for stop in _WIDE_STOP.finditer(text))})
    sentences: list[Sentence] = []
    paragraph = section = 0
    before = "heading"
    for block in (each for each in find_blocks(text) if each.kind != "code"):
        ends_list = before == "item" and block.kind == "prose"
        section += ends_list or (block.kind == "heading" and before != "heading")
        paragraph += block.kind != "item" and before != "heading"
        before = block.kind
        start = after_marker(text, block)
        cuts = [start, *starts[bisect_right(starts, start) : bisect_left(starts, block.end)], block.end]
        for left, right in pairwise(cuts):
            for piece in _SENTENCE_PIECE.finditer(text, left, right):
                is_open = piece.end() == block.end and piece[0][-1] not in '.!?:;,"”»“。！？؟'
                joint = (": " if block.kind == "heading" else ". ") if is_open else " "
                sentences.append(Sentence(*piece.span(), block.kind, paragraph, section, joint))
    return sentences


def split(text: str, lang: LanguageRules = ENGLISH) -> list[Sentence]:
    """For a text that is in no Doc."""
    return sentences_of(_english().tokenizer(text), lang)


def _starts(doc: Doc) -> list[int]:
    """The sentencizer leaves an opening quote with the sentence before."""
    text, flags = doc.text, Sentencizer().predict([doc])[0]
    marks = (token.idx for token, is_start in zip(doc, flags, strict=True) if is_start)
    return [found.start() + 1 for at in marks if (found := _OPENING.match(text, 0, at + text[at].isspace()))]


def _follows_a_mere_dot(text: str, start: int, lang: LanguageRules) -> bool:
    """That of "ca.", of "z. B." and of "am 3. Oktober"."""
    before, after = text[max(start - 20, 0) : start].split(), text[start : start + 10].split()
    word = before[-1].lstrip("([") if before else ""
    spellings = {word, word.lower(), "".join(before[-2:]), word + "".join(after[:1])}
    goes_on = word.endswith(".") and text[start : start + 1].islower()
    return goes_on or bool(lang.ordinal_dot.fullmatch(word) or spellings & lang.abbreviations)
