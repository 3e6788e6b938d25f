"""What Spanish, Italian and Portuguese share."""

from itertools import takewhile

import regex

from .base import LanguageRules

_PRONOUNS = regex.compile(r"(?<=r|ndo)(?:[mtsc][ei]|[nv]?os|gli|vi)?(?:l[aeo]s?|li|ne)?$")
_PLAIN = str.maketrans("áéí", "aei")


class WithoutSubjects(LanguageRules):
    """For a language that leaves out "he" and "she", and does not inflect names."""

    inflects_names = False
    infinitive = regex.compile(r"\w+[aei]re?")

    def is_word(self, word: str) -> bool:
        """Pronouns are written onto a verb, as in "dárselo", and a dictionary has few such forms."""
        verb = _PRONOUNS.sub("", word)
        forms = (word, verb, verb.translate(_PLAIN), f"{verb}e")
        return super().is_word(word) or (len(verb) > 2 and any(map(super().is_word, forms)))

    def often_opens(self, word: str) -> bool:
        return word.endswith("mente") or self._is_verb(word)

    def leans_back(self, statement: str) -> str | None:
        """A verb at the start has its subject in the sentence before."""
        first = "".join(takewhile(str.isalpha, statement.casefold()))
        return first if self._is_verb(first) and first not in self.articles else None

    def _is_verb(self, word: str) -> bool:
        lemma = self.lemma(word)
        return bool(self.infinitive.fullmatch(lemma)) and not word.startswith(lemma)
