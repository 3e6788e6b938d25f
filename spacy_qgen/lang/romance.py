"""What Spanish, Italian and Portuguese share."""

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

    def leans_back(self, statement: str) -> str | None:
        """A verb at the start has its subject in the sentence before."""
        first = regex.match(r"\p{L}*", statement.casefold())[0]  # type: ignore[index]
        is_verb = (lemma := self.lemma(first)) != first and self.infinitive.fullmatch(lemma)
        return first if is_verb and not first.startswith(lemma) and first not in self.articles else None
