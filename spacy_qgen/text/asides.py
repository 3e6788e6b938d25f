"""The parts of a document that state nothing to ask about, whatever a writer would make of them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.asides import (
    ABOUT_CODE,
    ANNOUNCES_MYTHS,
    CITATION,
    MAY_BE_A_TASK,
    MAY_BE_EXERCISES,
    MAY_BE_SOURCES,
    NO_STATEMENT,
    NOTICE,
    ON_REFERENCES,
    REFERENCE,
    REFERENCES,
    REFUTES,
    TASK,
    run_in_heading,
)
from ..lang.en.words import AUXILIARIES
from .aids import objectives
from .blocks import Block, after_marker, find_blocks
from .marks import FORMULA, LATEX
from .sentences import Sentence

UNREADABLE = "unreadable"
_SOURCES = "entries in lists of sources or links"
_EXERCISES = "parts of exercises"
_CAPTION_CHARS = 400  # a longer block has run on into the text
# Besides the mark: LaTeX, a byte that could not be decoded, and a sign that only its font can show.
_UNREAD = regex.compile(
    rf"{regex.escape(FORMULA)}|\\[a-z]{{2,}}[{{^]|\s\\[a-z]{{3,}}\s|[\^_]\{{|\ufffd|(?<=.)\p{{Co}}"
)
_MENU = regex.compile(r"(?:[^|•·»›]{1,40}\s[|•·»›]\s){2}|^\|.*\|$")
_BARE_CELLS = regex.compile(r"(?<!\S|\d )(?!\d{1,3}(?: \d{3})+\b(?! \d))(?:\d(?:[\d.,]*\d)?%? ){2}\d")
_OPTION = regex.compile(r"(?:[-*]\s)?\(?([a-eA-E])[.)]\s")


class Aside(NamedTuple):
    start: int
    end: int
    name: str = ""  # under which it is counted, if a user might miss it


def find_asides(text: str, sentences: Sequence[Sentence], lang: LanguageRules = ENGLISH) -> Iterator[Aside]:
    """Headings, captions, sources, exercises, notices, pointers such as "Figure 3", and misread sentences."""
    blocks = list(find_blocks(text))
    names = dict(_labelled(text, blocks, lang)) | dict(_back_matter(text, blocks, lang))
    for place, (start, end, kind, _) in enumerate(blocks):
        if kind in ("heading", "code") or place in names:
            yield Aside(start, end, "" if kind in ("heading", "code") else names[place])
            continue
        is_by_code = lang is ENGLISH and any(
            each.kind == "code" for each in blocks[max(place - 2, 0) : place + 2]
        )
        first, last = (bisect_left(sentences, at, key=lambda each: each.start) for at in (start, end))
        for left, right, *_ in sentences[first:last]:
            if (name := _name_of(text[left:right], is_by_code)) is not None:
                yield Aside(left, right, name)
            elif lang is ENGLISH and (heading := run_in_heading(text[left:right])):
                yield Aside(left, left + len(heading))
    yield from _myths(text, sentences)
    yield from (Aside(*span) for span in objectives(text, blocks, lang))
    yield from (Aside(*pointer.span()) for pointer in lang.pointer.finditer(text))


def _myths(text: str, sentences: Sequence[Sentence]) -> Iterator[Aside]:
    """Claims that read as facts, and that only a neighbouring sentence shows to be false."""
    for _, group in groupby(sentences, lambda sentence: sentence.paragraph):
        own = [each for each in group if each.kind != "heading"]
        for place, (start, end, *_) in enumerate(own):
            claims: Iterable[Sentence] = ()
            if refutal := REFUTES.match(text[start:end]):
                claims = own[0 if refutal["all"] else max(place - 1, 0) : place + 1]
            elif ANNOUNCES_MYTHS.search(text[start:end]):
                claims = own[place:]
            yield from (Aside(each.start, each.end, "claims that the text calls false") for each in claims)


def _name_of(sentence: str, is_by_code: bool) -> str | None:
    """None for a statement."""
    if _UNREAD.search(sentence) or LATEX.search(sentence):
        return UNREADABLE
    if NOTICE.search(sentence) or (_MENU.search(sentence) and not sentence.endswith(".")):
        return "notices and lines of links"
    if _BARE_CELLS.search(sentence):
        return "rows of numbers with no headings"
    if is_by_code and ABOUT_CODE.search(sentence):
        return "sentences that need their code"
    return "" if NO_STATEMENT.search(sentence) or TASK.match(sentence) else None


def _words(text: str, block: Block) -> str:
    return text[after_marker(text, block) : block.end]


def _labelled(text: str, blocks: Sequence[Block], lang: LanguageRules) -> Iterator[tuple[int, str]]:
    """The blocks that show by themselves what they are."""
    letter = ""  # of the option that could come next
    for place, (start, end, *_) in enumerate(blocks):
        own = text[start:end]
        is_option = (option := _OPTION.match(own)) and option[1].lower() == letter
        letter = chr(ord(letter) + 1) if is_option else "a" * (own.endswith("?") or "___" in own)
        if is_option:
            yield place, _EXERCISES
        elif len(own) <= _CAPTION_CHARS and lang.caption.match(own):
            yield place, "captions"
        elif len(own) <= _CAPTION_CHARS and (REFERENCE.match(own) or CITATION.search(own)):
            yield place, _SOURCES


def _back_matter(text: str, blocks: Sequence[Block], lang: LanguageRules) -> Iterator[tuple[int, str]]:
    """By their heading. "Sources" and "Exercises" may be a subject too, so what follows must fit."""
    for place, heading in enumerate(blocks):
        if heading.kind != "heading" or not (title := regex.sub(r"^[#\d. ]*|:$", "", _words(text, heading))):
            continue
        for pattern, name, fits in _sections(lang):
            if pattern.fullmatch(title):
                inside = range(place + 1, _section_end(blocks, place))
                own = {at: _words(text, blocks[at]) for at in inside if blocks[at].kind != "heading"}
                fitting = [at for at, words in own.items() if fits(words) or _OPTION.match(words)]
                if 2 * len(fitting) >= len(own):
                    yield from ((at, name) for at in inside)
                elif pattern is REFERENCES:  # a chapter with no heading may follow them
                    yield from ((at, name) for at in takewhile(set(fitting).__contains__, own))


def _section_end(blocks: Sequence[Block], place: int) -> int:
    """A marked heading's section takes in the headings of lower rank, unless it is the title."""
    depth = blocks[place].depth
    for end in range(place + 1, len(blocks)):
        if blocks[end].kind == "heading" and (not (depth and place) or 0 < blocks[end].depth <= depth):
            return end
    return len(blocks)


def _is_a_source(block: str) -> bool:
    is_dated = regex.search(r"[,.(;]\s?(?:\p{Lu}\w+\s)?(?:1\d|20)\d\d[a-z]?[).,;:]|://|www\.", block + ".")
    return bool(is_dated) and len(block) <= _CAPTION_CHARS and not AUXILIARIES & set(block.split())


def _may_be_a_source(block: str) -> bool:
    """Unless it is long, or speaks of references."""
    return _is_a_source(block) or (len(block) <= _CAPTION_CHARS and not ON_REFERENCES.search(block))


def _sections(lang: LanguageRules) -> list[tuple[regex.Pattern[str], str, Callable[[str], object]]]:
    """A heading, the name of what stands under it, and the test that half of those blocks must pass."""

    def is_a_task(block: str) -> object:
        """German's "Aufgaben" are as often an organ's functions."""
        return lang is ENGLISH or MAY_BE_A_TASK.search(block) or lang.instructs.search(block)

    return [
        (lang.back_matter, _SOURCES, bool),
        (REFERENCES, _SOURCES, _may_be_a_source),
        (MAY_BE_SOURCES, _SOURCES, _is_a_source),
        (lang.exercises, _EXERCISES, is_a_task),
        (MAY_BE_EXERCISES, _EXERCISES, MAY_BE_A_TASK.search),
    ]
