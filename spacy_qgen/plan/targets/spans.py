"""The spans of a sentence that could be answers, each with the patterns that propose it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from ...lang.en.phrases import CAUSE, UNFINISHED
from ...lang.en.tags import Word
from ...question import Entity

Place = tuple[int, int]  # of a first word, and one past the last

_HEAD = r"(?:(?:\w-)+\w(?![-NPA])|[NP])"
_PHRASE = rf"(?:(?:\w-)+\w|[ANPC']|(?<=[DIFA])[GE])*{_HEAD}C?"
_ITEM = rf"D?{_PHRASE}"
_PATTERNS = {
    name: regex.compile(pattern)
    for name, pattern in {
        "phrase": rf"(?!'){_PHRASE}",
        "proper": r"P(?:-?P)*",
        "compound": r"(?<=[AC'GE])[NP]{2,}",
        "of": rf"(?!'){_PHRASE}F{_ITEM}",
        "list": rf"(?!'){_PHRASE}(?:(?:,{_ITEM}){{1,3}},?)?&{_ITEM}",
        "quote": r'(?<=")[^".,]{1,8}(?=[.,]?")',
        "quality": r"(?<=[XV]R?)A(?:&A)?(?=[.,])",
    }.items()
}


_CLAUSE_WORDS = 12
_GLUE = r"(?:[-–/.(]|-[ \t]*[\r\n]\s*)?"
_GLUED_BEFORE = regex.compile(rf"\w{_GLUE}\Z")
_GLUED_AFTER = regex.compile(rf"{_GLUE}\w|[°%]")
_HALF_OF_A_RANGE = regex.compile(r"(?<=(?<!\d)\d{1,3})(?= ?[-–−] ?\d)|(?<=(?<!\d)\d{1,3} ?[-–−] ?)(?=\d)")


def spans_of(words: Sequence[Word], facts: Sequence[Entity]) -> dict[Place, list[str]]:
    """`facts` are the sentence's entities and amounts, whose labels serve as the names of patterns."""
    tags = "".join(word.tag for word in words)
    found: defaultdict[Place, list[str]] = defaultdict(list)
    for name, pattern in _PATTERNS.items():
        for match in pattern.finditer(tags):
            found[match.span()].append(name)
    for place in _causes(words, tags):
        found[place].append("cause")
    starts = [word.token.idx for word in words]
    for fact in facts:
        first, end = bisect_left(starts, fact.start), bisect_left(starts, fact.end)
        first += end - first > 1 and words[first].text in ("the", "a", "an")
        end -= end - first > 1 and words[end - 1].text in ("'s", "’s")
        if first < end and fact.label not in found[first, end]:
            found[first, end].append(fact.label)
    return found


def _causes(words: Sequence[Word], tags: str) -> Iterator[Place]:
    for first in range(2, len(words)):
        lead = " ".join(word.text for word in words[max(first - 4, 0) : first + 1])
        cue = CAUSE.search(lead.removesuffix(words[first].text)) or lead.endswith(" order to")
        clause = regex.match(rf"[^.,()F][^.,()]{{1,{_CLAUSE_WORDS}}}(?=[.,])", tags, pos=first)
        if cue and clause:
            yield clause.span()


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span is no piece of a compound, range, formula or address, and closes its brackets."""
    words = text[start:end]
    if UNFINISHED.search(words) or any(_HALF_OF_A_RANGE.match(text, place) for place in (start, end)):
        return False
    glued = _GLUED_BEFORE.search(text[max(start - 12, 0) : start]) or _GLUED_AFTER.match(text, end)
    balanced = words.count("(") == words.count(")") and words.count('"') % 2 == 0 and "[" not in words
    is_wordy = len(words) <= 100 and regex.search(r"\d|\w\w", words) is not None
    return is_wordy and balanced and not glued and not regex.search(r"://|www\.|[@*]", words)
