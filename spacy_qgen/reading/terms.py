"""Telling the key terms that a document sets in bold from its other bold text."""

from collections.abc import Iterable, Iterator

import regex

from ..text.blocks import MARKER
from ..text.layout import Span

_MOST_WORDS = 8
# Without the punctuation around it, but for the last stop of "U.S."
_CORE = regex.compile(r"[^\s,;:.–—].*(?:(?<=\.\p{L})\.|[^\s,;:.!?–—])")
_IN_A_WORD = regex.compile(r"(?<=\w)")
_WORD_END = regex.compile(r"(?:e?s)?(?!\w)")  # a plural's ending may be left plain
_IN_A_HEADING = regex.compile(r"(?m)(?<=^#+ .{0,300})")
_OPENS = regex.compile(rf"(?m)(?<=(?:^ *(?:{MARKER.pattern})?|[.!?][\"'”’)\]]* )[\"'“‘(\[]*)")
_CLOSES = regex.compile(r"(?m)[\"'”’)\]]*(?:[.!?]|:?$)")
_TWO_SENTENCES = regex.compile(r"\p{Ll}{3}[.!?] \p{Lu}")


def terms_among(bold: Iterable[Span], text: str) -> Iterator[Span]:
    """`bold` is in order, and `text` is clean: each of its blocks is one line."""
    for span in _joined(bold, text):
        if (core := _CORE.search(text, *span)) and _is_term(text, *core.span()):
            yield core.span()


def _joined(bold: Iterable[Span], text: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in bold:
        if spans and text[spans[-1][1] : start] in ("", " "):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _is_term(text: str, start: int, end: int) -> bool:
    term = text[start:end]
    is_phrase = any(map(str.isalpha, term)) and len(term.split()) <= _MOST_WORDS
    is_part_of_word = _IN_A_WORD.match(text, start) or not _WORD_END.match(text, end)
    is_sentence = (_OPENS.match(text, start) and _CLOSES.match(text, end)) or _TWO_SENTENCES.search(term)
    return is_phrase and not (is_part_of_word or is_sentence or _IN_A_HEADING.match(text, start))
