"""A document's study aids: its learning objectives, its glossary and its summary."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.aids import ENTRY, SURELY_OBJECTIVES, TASK_WORDS
from .blocks import Block, after_marker
from .layout import Span


class Aids(NamedTuple):
    objectives: Sequence[Span]
    entries: Sequence[Span]  # the terms of the glossary
    glossaries: Sequence[Span]  # with their headings, as the summaries are
    summaries: Sequence[Span]

    def repeats(self, offset: int) -> bool:
        """Whether an offset is in a part that only says again what the text has explained."""
        return any(start <= offset < end for start, end in (*self.glossaries, *self.summaries))


def find_aids(text: str, blocks: Sequence[Block], lang: LanguageRules) -> Aids:
    glossaries, summaries = (list(_sections(text, blocks, title)) for title in (lang.glossary, lang.summary))
    found = (ENTRY.match(text, after_marker(text, each), each.end) for own in glossaries for each in own[1:])
    entries = [entry.span("term") for entry in found if entry]
    spans = ([(own[0].start, own[-1].end) for own in parts] for parts in (glossaries, summaries))
    return Aids(list(objectives(text, blocks, lang)), entries, *spans)


def objectives(text: str, blocks: Sequence[Block], lang: LanguageRules) -> Iterator[Span]:
    """The items of each list that is announced as such. Under a bare "Objectives", one must set a task."""
    for place, lead in enumerate(blocks[:-1]):
        if lead.kind == "item" or blocks[place + 1].kind != "item":
            continue
        if lang.objectives.search(title := _title(text, lead)):
            items = takewhile(lambda each: each.kind == "item", blocks[place + 1 :])
            spans = [(after_marker(text, each), each.end) for each in items]
            if (
                lang is not ENGLISH
                or SURELY_OBJECTIVES.search(title)
                or any(text[start:end].split()[0].lower() in TASK_WORDS for start, end in spans)
            ):
                yield from spans


def _sections(text: str, blocks: Sequence[Block], title: regex.Pattern[str]) -> Iterator[list[Block]]:
    for place, block in enumerate(blocks):
        if block.kind == "heading" and title.fullmatch(_title(text, block)):
            yield [block, *takewhile(lambda each: each.kind != "heading", blocks[place + 1 :])]


def _title(text: str, block: Block) -> str:
    return regex.sub(r"^[\d. ]*|:$", "", text[after_marker(text, block) : block.end])
