"""A sentence with its target blanked."""

from typing import NamedTuple

import regex

from ..lang.en.standalone import outside_reference
from ..plan.asides import POINTER, run_in_heading
from ..protocols import Target
from ..question import Rejection
from ..text.compare import content_words, holds
from ..text.passages import Outline
from .likeness import capitalized, indefinite_article
from .peers import Stock

BLANK = "_____"
_MIN_CLUES = 3  # content words beside the blank
_MAX_WORDS = 45
_MAX_ANSWER_WORDS = 5
_CONNECTIVE = regex.compile(
    r"(?:(?:However|Thus|Therefore|Also|Moreover|Furthermore|Similarly|Likewise|Finally|Instead|Meanwhile"
    r"|Consequently|Nevertheless|Additionally|Indeed|So|In (?:fact|addition|contrast|general|other words)"
    r"|For (?:example|instance)|As a result|On the other hand),|But|And|Yet)\s"
)
_LEANS_BACK = regex.compile(
    r"(?:Then|So|Now|Next|Later|Soon|Or|Others?|Another"
    r"|(?:Both|Some|Each|Most|Many|All|One) (?:is|are|ha\w+))\b"
)
_WHOLE = regex.compile(
    r"(?![\d.]+ \p{Lu})(?:\p{Ll}?\p{Lu}|[\d_]).*(?<!\b(?:\p{Lu}|the|an?|of|and|Mrs?|Dr|St|vs|e\.g|i\.e))\."
)


class Gap(NamedTuple):
    """A target's sentence, on one line."""

    before: str
    answer: str
    after: str

    def filled(self, text: str) -> str:
        """With "a" or "an" to match."""
        before = self.before
        if text != self.answer:
            ending = "/an " if text == BLANK else f"{indefinite_article(text)[1:]} "
            before = regex.sub(r"(?<=(?:^A|\sa))n? $", ending, before)
        return before + (text if before else capitalized(text)) + self.after


def gap_of(outline: Outline, target: Target) -> Gap:
    """Less what only ties the sentence to its page: a heading, "However," and "(Figure 3)"."""
    passage = outline.around(target.start, target.end, 0)
    line, (start, end) = passage.line.text, passage.on_line(target.start, target.end)
    before, after = (
        regex.sub(r" (?=[.,;](?: |$))", "", POINTER.sub(lambda p: p[0] * p[0][0].isalpha(), side))
        for side in (line[:start].removeprefix(run_in_heading(line)), line[end:])
    )
    if connective := _CONNECTIVE.match(before):
        before = capitalized(before[connective.end() :])
    return Gap(before, line[start:end], after)


def flaw_of(gap: Gap) -> Rejection | None:
    stem, rest = gap.filled(BLANK), gap.before + " " + gap.after
    quotes = len(regex.findall('["“”]', stem))
    is_balanced = stem.count("(") == stem.count(")") and quotes % 2 == 0
    is_speech = regex.search(r'^["“]|[,!?]["”]|[,:] ["“]', stem)
    if not _WHOLE.fullmatch(stem) or not is_balanced or is_speech or "__" in rest:
        return Rejection(stem, "not_a_statement")
    pointer = _LEANS_BACK.match(stem) or POINTER.search(stem)
    if word := pointer[0] if pointer else outside_reference(gap.filled(gap.answer)):
        return Rejection(stem, "not_standalone", word)
    if holds(rest, gap.answer):
        return Rejection(stem, "holds_answer", gap.answer)
    is_too_long = len(stem.split()) > _MAX_WORDS or len(gap.answer.split()) > _MAX_ANSWER_WORDS
    if is_too_long or len(content_words(rest)) < _MIN_CLUES:
        return Rejection(stem, "not_a_statement", "it is too long, or leaves too few clues")
    return None


def suits(stock: Stock, target: Target) -> bool:
    return flaw_of(gap_of(stock.outline, target)) is None


def write(outline: Outline, target: Target) -> str | Rejection:
    gap = gap_of(outline, target)
    return flaw_of(gap) or gap.filled(BLANK)
