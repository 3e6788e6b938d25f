"""A corpus of chunks, with its keyword index and its subject."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from ..lang.base import LanguageRules
from .bm25 import Bm25
from .chunks import Chunk
from .excerpts import Excerpt, Line, best_window, lines_of

_SAMPLE = 200  # chunks, from which the subject is told
_SUBJECT_SHARE = 0.3
_NAME = regex.compile(r"(?<![\w/.:@-])\p{L}[\p{L}\d]{2,}\b(?!:/|/)")


class Collection:
    def __init__(self, chunks: Sequence[Chunk], subject: str | None = None) -> None:
        self.chunks = chunks
        self.index = Bm25((chunk.titled for chunk in chunks), [chunk.lang for chunk in chunks])
        self.subject = _subject_of(chunks) if subject is None else subject.strip()
        self._lines: dict[int, list[Line]] = {}

    def lang(self, place: int) -> LanguageRules:
        return self.chunks[place].lang

    def search(self, text: str, count: int, home: int) -> list[int]:
        """Among the chunks in the language of the one at `home`."""
        lang = self.lang(home)
        return [place for place in self.index.search(text, count, lang) if self.lang(place) is lang]

    def lines(self, place: int) -> list[Line]:
        """Read on demand, so that a run's cost follows its queries and not its corpus."""
        if place not in self._lines:
            self._lines[place] = lines_of(self.chunks[place])
        return self._lines[place]

    def excerpt(self, place: int, lines: Sequence[Line]) -> Excerpt:
        title = " ".join(self.chunks[place].title.split())
        names = [title] if self.subject.casefold() in title.casefold() else [self.subject, title]
        return Excerpt(place, " > ".join(filter(None, names)), tuple(lines))

    def excerpt_about(self, place: int, about: str, size: int) -> Excerpt:
        return self.excerpt(place, best_window(self.lines(place), about, size, self.lang(place)))


def _subject_of(chunks: Sequence[Chunk]) -> str:
    """The name that runs through the corpus, as a product's does through its manual, if there is one."""
    sample = chunks[:: max(len(chunks) // _SAMPLE, 1)]
    spread = Counter[str]()
    spellings = defaultdict[str, Counter[str]](Counter)
    for chunk in sample:
        names = [word for word in _NAME.findall(chunk.text) if not _is_ordinary(word, chunk.lang)]
        spread.update(dict.fromkeys(map(str.casefold, names), 1))
        for name in (each for each in names if not each.islower()):
            spellings[name.casefold()][name] += 1
    for name, count in spread.most_common():
        if count >= max(_SUBJECT_SHARE * len(sample), 3) and spellings[name]:
            return spellings[name].most_common(1)[0][0]
    return ""


def _is_ordinary(word: str, lang: LanguageRules) -> bool:
    return lang.is_word(word.casefold()) or lang.is_noun(word)
