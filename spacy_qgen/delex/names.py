"""Hiding a document's names in any text that goes to a chat model, wherever they stand in it."""

from collections.abc import Iterator, Sequence, Set

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..text.cleaning import tidied
from .placeholders import Mention, Table

_FRAME = regex.compile(r"(?i)^(?:the|an?) |['’]s?$")

# Not inside a word or a number. An underscore, a footnote's digit or a script without spaces hides no name.
_LETTER = r"[\p{Lu}\p{Ll}\p{M}]"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)[.,]?\d|(?<=\d[.,])\d)"


class Names:
    """NER may find a name in one sentence and miss it in the next, so names are looked for by their text."""

    def __init__(self, text: str, mentions: Sequence[Mention], lang: LanguageRules = ENGLISH) -> None:
        self._lang = lang
        found = [(_FRAME.sub("", tidied(text[start:end])), tag) for start, end, tag in mentions]
        plain = set(regex.findall(r"\b\p{Ll}+\b", text))
        parts = [(part, tag) for name, tag in found for part in _parts(name, plain, lang)]
        self._exact = {name for name, _ in found}
        self._tags = {name.casefold(): tag for name, tag in reversed([*found, *parts]) if name}
        # A name may go on, as "African" does in "Africans". A number or a short word may not.
        stems = [name for name in self._tags if len(name) > 3 and name[-1].isalpha()]
        endings = "|e?[nr]" * lang.inflects_names
        self._pattern = regex.compile(
            rf"(?fi){_EDGE}(?:\L<names>{_EDGE}|\L<stems>(?=(?:e?s|i?ans?|is[mt]s?{endings}){_EDGE}))",
            names=list(self._tags) or ["\0"],
            stems=stems or ["\0"],
        )

    def hide(self, text: str, table: Table) -> str:
        def placeholder(match: regex.Match[str]) -> str:
            tag = self._tags.get(match[0].casefold(), "Name")
            return match[0] if self._is_mere_word(match[0]) else table.add(match[0], tag)

        return self._pattern.sub(placeholder, tidied(text))

    def _is_mere_word(self, text: str) -> bool:
        """The name "May" does not hide "may", nor "US" "us"."""
        return text not in self._exact and text.islower() and self._lang.is_word(text)


class Mask:
    """One prompt's placeholders. They are numbered from 0 in each prompt, so none links two prompts."""

    def __init__(self, names: Names, passage: str) -> None:
        self._names = names
        self._table = Table(passage, ())

    @property
    def placeholders(self) -> list[str]:
        return list(self._table.placeholders.values())

    @property
    def note(self) -> str:
        """What a model that writes must be told of the placeholders so far."""
        if not self.placeholders:
            return ""
        return f"Codes such as {self.placeholders[0]} stand for names and numbers. Copy them exactly."

    def hide(self, text: str) -> str:
        return self._names.hide(text, self._table)

    def restore(self, text: str) -> str:
        return self._table.restore(text)


def _parts(name: str, plain: Set[str], lang: LanguageRules) -> Iterator[str]:
    """The words that give a name away: each that the text never has in lower case, or that is no word."""
    for word in regex.findall(r"\p{Lu}[\p{L}\p{M}]{2,}", name):
        key = word.casefold()
        if not lang.is_stop_word(key) and (key not in plain or not lang.is_word(key)):
            yield word
