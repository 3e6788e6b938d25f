"""A sentence with its target blanked."""

from typing import NamedTuple

import regex

from ..ask.records import Source
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.asides import run_in_heading
from ..lang.en.phrases import indefinite_article
from ..lang.en.statements import WHOLE
from ..protocols import Target
from ..question import Rejection
from ..text.compare import content_words, holds
from ..text.marks import BLANK as BLANK
from ..text.passages import Outline
from ..text.tokens import count_words
from .likeness import capitalized

_MIN_CLUES = 3  # content words beside the blank
_MAX_WORDS = 45
_MAX_ANSWER_WORDS = 5
_WHOLE = regex.compile(r"[\p{Lu}\p{Lo}\d_].*(?<!\b\p{Lu})[.。।]")


class Gap(NamedTuple):
    """A target's sentence, on one line."""

    before: str
    answer: str
    after: str
    lang: LanguageRules

    def filled(self, text: str) -> str:
        """With "a" or "an" to match."""
        before = self.before
        if text != self.answer and self.lang is ENGLISH:
            ending = "/an " if text == BLANK else f"{indefinite_article(text)[1:]} "
            before = regex.sub(r"(?<=(?:^A|\sa))n? $", ending, before)
        return before + (text if before else capitalized(text)) + self.after


def gap_of(outline: Outline, target: Target) -> Gap:
    """Less what only ties the sentence to its page: a heading, "However," and "(Figure 3)"."""
    passage = outline.around(target.start, target.end, 0)
    line, (start, end) = passage.line.text, passage.on_line(target.start, target.end)
    lang = outline.lang
    heading = run_in_heading(line) if lang is ENGLISH else ""
    before, after = (
        regex.sub(
            r" (?=[.,;](?: |$))" if lang is ENGLISH else r" (?=[.,](?: |$))",
            "",
            lang.pointer.sub(lambda p: p[0] * p[0][0].isalpha(), side),
        )
        for side in (line[:start].removeprefix(heading), line[end:])
    )
    if connective := lang.connective.match(before):
        before = capitalized(before[connective.end() :])
    return Gap(before, line[start:end], after, lang)


def flaw_of(gap: Gap) -> Rejection | None:
    stem, rest, lang = gap.filled(BLANK), gap.before + " " + gap.after, gap.lang
    quotes = len(regex.findall('["“”„«»]', stem))
    is_balanced = stem.count("(") == stem.count(")") and quotes % 2 == 0
    is_speech = regex.search(r'^["“„«»]|[,!?]["”“]|[,:] ["“„«]', stem)
    if (
        not (WHOLE if lang is ENGLISH else _WHOLE).fullmatch(stem)
        or not is_balanced
        or is_speech
        or "__" in rest
    ):
        return Rejection(stem, "not_a_statement")
    pointer = lang.leans_back(stem) or ((found := lang.pointer.search(stem)) and found[0])
    if word := pointer or lang.outside_reference(gap.filled(gap.answer)):
        return Rejection(stem, "not_standalone", word)
    if holds(rest, gap.answer, lang):
        return Rejection(stem, "holds_answer", gap.answer)
    is_too_long = count_words(stem) > _MAX_WORDS or count_words(gap.answer) > _MAX_ANSWER_WORDS
    if is_too_long or len(content_words(rest, lang)) < _MIN_CLUES:
        return Rejection(stem, "not_a_statement", "it is too long, or leaves too few clues")
    return None


def suits(source: Source, target: Target) -> bool:
    return flaw_of(gap_of(source.outline, target)) is None
