"""A document's key terms, and the place where a term is defined."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.aids import GLOSSES, IS_GLOSSED, LABEL
from ..lang.en.phrases import OPENING, VAGUE
from ..protocols import Target
from .compare import roots, words
from .passages import Outline, Span
from .tokens import AS_TYPED

_FEW = 3  # marked terms, below which the prose is searched for more
_SIBLINGS = 30
_NEAR_CHARS = 2000  # of distance, which weigh about as much as a common word
_MOST_SENTENCES = 200  # that are searched for one term


class Term(NamedTuple):
    name: str
    mention: Span  # where it is best explained


class Terms:
    def __init__(self, outline: Outline, bold: Sequence[Span], spans: Callable[[], Iterable[Target]]) -> None:
        self._outline = outline
        self._lang = outline.lang
        self._bold = sorted(bold)
        self._spans = spans
        self._entries = {start for start, _ in outline.aids.entries}

    @cached_property
    def all(self) -> list[Term]:
        """Those of the glossary and those in bold, or else those that the prose defines. In order."""
        outline = self._outline
        terms = self._distinct([*outline.aids.entries, *self._bold])
        if len(terms) < _FEW:
            spans = sorted(self._spans(), key=lambda target: -target.score)
            defined = (
                (each.start, each.end)
                for each in spans
                if self.cue(each.start, each.end) == 2
                and not VAGUE.fullmatch(outline.text, each.start, each.end)
            )
            terms = self._distinct([*(term.mention for term in terms), *defined])
        return sorted(terms, key=lambda term: term.mention)

    def mentions(self, term: str) -> list[Span]:
        """In the singular or the plural, the best explained first."""
        parts = (
            rf"{regex.escape(self._start_of(word))}\w{{0,4}}" if len(word) > 3 else regex.escape(word)
            for word in term.translate(AS_TYPED).split()
        )
        text, gap = self._typed, r"[\s-]+"
        pattern = regex.compile(rf"(?i)(?<![\w-]){gap.join(parts)}(?![\w-]| (?-i:[IV]+)\b)")
        found = [
            match.span()
            for place in self._outline.lookup.holding(roots(term, self._lang))[:_MOST_SENTENCES]
            for match in pattern.finditer(text, *self._outline.sentences[place][:2])
            if _key(match[0], self._lang) == _key(term, self._lang)
            and not self._outline.asides[match.start()]
        ]
        return sorted(found, key=lambda span: -self.definedness(*span))

    @cached_property
    def _typed(self) -> str:
        return self._outline.text.translate(AS_TYPED)

    def like(self, text: str, near: int) -> list[str]:
        """The terms near an offset. First those whose definitions share the rarest words with `text`."""
        outline, words = self._outline, roots(text, self._lang)
        entries = {_key(outline.text[start:end], self._lang): start for start, end in outline.aids.entries}

        def likeness(term: Term) -> float:
            places = (term.mention[0], entries.get(_key(term.name, self._lang), term.mention[0]))
            own = frozenset().union(*(outline.lookup.words[outline.sentence_at(at)] for at in places))
            return outline.lookup.weight(own & words) - abs(term.mention[0] - near) / _NEAR_CHARS

        nearest = sorted(self.all, key=lambda term: abs(term.mention[0] - near))[:_SIBLINGS]
        return [term.name for term in sorted(nearest, key=likeness, reverse=True)]

    def definedness(self, start: int, end: int) -> float:
        """0 for a passing mention."""
        if start in self._entries:
            return 1.5  # the text's own explanation has more around it
        near = self._bold[bisect_left(self._bold, (start, 0)) :][:1]
        is_bold = any(a == start and abs(b - end) < 2 for a, b in near)
        return 2 * is_bold + self.cue(start, end)

    def cue(self, start: int, end: int) -> int:
        return cue_at(self._outline.text, start, end, self._lang)

    def _start_of(self, word: str) -> str:
        """What its forms start with. The stem of another language may be spelt unlike the word."""
        return ENGLISH.stem(word) if self._lang is ENGLISH else word[: max(len(word) - 2, 4)]

    def _distinct(self, spans: Iterable[Span]) -> list[Term]:
        terms: dict[tuple[str, ...], Term] = {}
        for name, span in self._named(spans):
            if _key(name, self._lang) not in terms:
                terms[_key(name, self._lang)] = Term(name, next(iter(self.mentions(name)), span))
        return list({term.mention[1]: term for term in reversed(terms.values())}.values())

    def _named(self, spans: Iterable[Span]) -> Iterator[tuple[str, Span]]:
        """Less a bold "not" or "Note:", and an abbreviation in brackets."""
        text = self._outline.text
        for start, end in spans:
            name = regex.sub(r"\s?\(.*|[.,;]$", "", " ".join(text[start:end].split()))
            is_label = LABEL.fullmatch(name)
            is_word = any(
                word.isalpha() and not self._lang.is_stop_word(word) for word in words(name, self._lang)
            )
            if is_word and not is_label and not self._outline.asides[start]:
                yield name, (start, min(end, start + len(name)))


def cue_at(text: str, start: int, end: int, lang: LanguageRules) -> int:
    """2 where its sentence defines a mention, 1 where it glosses it in passing, and else 0."""
    before = text[max(start - 30, 0) : start]
    if lang.naming.search(before) or (_opens(before, lang) and lang.defining.match(text, end)):
        return 2
    return int(lang is ENGLISH and bool(GLOSSES.search(before) or IS_GLOSSED.match(text, end)))


def _opens(before: str, lang: LanguageRules) -> bool:
    """Whether at most an article has come since the sentence began."""
    if lang is ENGLISH:
        return bool(OPENING.search(before))
    return not lang.article.sub("", regex.split(r"[.!?]\s+|\n", before)[-1])


def _key(term: str, lang: LanguageRules) -> tuple[str, ...]:
    """What a term's singular and plural share. "Chlorophyll a" keeps its letter."""
    return tuple(
        map(lang.stem, regex.findall(r"\w+", lang.article.sub("", term.lower().translate(AS_TYPED))))
    )
