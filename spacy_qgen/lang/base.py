"""The rules that serve any language. A language's own file overrides what it knows better."""

import unicodedata
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import ClassVar

import regex

from . import libraries
from .phrasebook import Phrasebook

Pattern = regex.Pattern[str]
NEVER, ALWAYS = regex.compile("(?!)"), regex.compile("")
_NUMBER = r"[A-Z]?\d+(?:[.-]\d+)*[a-z]?"
_CACHED_WORDS = 50_000


def any_of(choices: str) -> Pattern:
    """As whole words, in any case. A space in `choices` is a space."""
    return regex.compile(rf"(?i)\b(?:{choices})(?!(?<=\w)\w)")


class LanguageRules:
    """A subclass with a `code` is that language's rules, from the moment that its file is imported."""

    known: ClassVar[dict[str, type["LanguageRules"]]] = {}
    code = ""
    phrasebook = Phrasebook()
    request = ""  # to a chat model, in the language: write in it

    # Words.
    articles: frozenset[str] = frozenset()
    elision = NEVER  # the "l'" of "l'Europe"
    capitalizes_nouns = False
    inflects_names = True
    not_numbers: frozenset[str] = frozenset()  # number words that more often mean something else
    date_glue: frozenset[str] = frozenset()  # the "de" of "4 de julio"
    percent = NEVER  # after a number
    before_nouns = NEVER  # a word such as "which", which no name follows
    ordinal_dot = NEVER  # that ends no sentence

    # Questions.
    question_word = NEVER
    instructs = NEVER  # "Explain ...", which needs no question mark
    asks_why = NEVER
    asks_to_explain = ALWAYS
    cites_the_text = NEVER  # "according to the text", without which the question is whole
    about_the_text = NEVER  # its group is the word for the text
    negative_stem = NEVER  # the "not" of "Which of these is not ...?"
    of_the_above = NEVER
    either = NEVER  # "or"

    # Statements.
    demonstratives = NEVER
    pronouns = NEVER
    connective = NEVER  # "However," which a sentence is whole without
    denial = NEVER
    one_of_several = NEVER  # "and", "such as", "more than": beside these, another answer may be as right
    reason = NEVER
    contrast = NEVER
    naming = NEVER  # before a term: "is called"
    defining = NEVER  # after a term that opens its sentence: "is a"

    # The parts of a textbook. All but the first match a whole heading.
    exhibits = "(?!)"  # "Figure|Table"
    objectives = NEVER
    glossary = NEVER
    summary = NEVER
    exercises = NEVER
    back_matter = NEVER

    # A manual, and its users' queries.
    addresses_the_user = NEVER
    trouble = NEVER
    asks_how = ALWAYS
    complains = ALWAYS

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            cls.known[cls.code] = cls

    def __init__(self, code: str = "") -> None:
        self.code = code or self.code

    @cached_property
    def name(self) -> str:
        """In English."""
        return ((own := libraries.locale(self.code)) and own.english_name) or repr(self.code)

    @cached_property
    def direction(self) -> str:
        return own.text_direction if (own := libraries.locale(self.code)) else "ltr"

    @cached_property
    def has_capitals(self) -> bool:
        """Its own name shows its script. One that is not known is taken to have none."""
        own = (known := libraries.locale(self.code)) and known.language_name
        return bool(own and own.title() != own.lower())

    @cached_property
    def has_decimal_comma(self) -> bool:
        return bool((own := libraries.locale(self.code)) and own.number_symbols["latn"]["decimal"] == ",")

    @cached_property
    def stop_words(self) -> frozenset[str]:
        own = known.stop_words if (known := libraries.in_spacy(self.code)) else ()
        return frozenset(each.casefold().replace("’", "'") for each in own) - self.number_words.keys()

    @cached_property
    def number_words(self) -> Mapping[str, str]:
        """With what their forms share. Without spaces, "three" cannot be told from a word that holds it."""
        known = libraries.in_spacy(self.code)
        own = libraries.number_words(self.code) if not known or known.writing_system["has_letters"] else {}
        return {word: key for word, key in own.items() if word not in self.not_numbers}

    @cached_property
    def months(self) -> frozenset[str]:
        return libraries.months(self.code)

    @cached_property
    def abbreviations(self) -> frozenset[str]:
        return libraries.abbreviations(self.code)

    @cached_property
    def caption(self) -> Pattern:
        return regex.compile(rf"(?i:{self.exhibits})\s*{_NUMBER}(?:\s?[:.]|\s[-–—|])?\s+[\p{{Lu}}(]")

    @cached_property
    def pointer(self) -> Pattern:
        """To a figure, a note or a source."""
        exhibit = rf"\b(?i:{self.exhibits})\s{_NUMBER}\b"
        cited = r"\[[\d,\s–-]+\]|\(\p{Lu}[^()]{1,60}(?:,|al\.)\s\d{4}[a-z]?\)"
        return regex.compile(rf"\s?(?:\([^()]{{0,12}}{exhibit}\)|{cited})|{exhibit}")

    @cached_property
    def true_or_false(self) -> Pattern:
        """The words that a teacher puts before or after such a statement."""
        own = regex.escape(self.phrasebook.true_or_false.strip("¿?？؟ "))
        return regex.compile(rf"(?i)^¿?{own}\s?[?？؟:.]\s*|\s*\(?¿?{own}\s?[?？؟.]?\)?$")

    def truth_of(self, answer: str) -> str | None:
        """The key of a statement as it is stored, from that or from the language's own word."""
        own = {self.phrasebook.true: "true", self.phrasebook.false: "false", "true": "true", "false": "false"}
        return next((key for word, key in own.items() if word.casefold() == answer.casefold()), None)

    @property
    def has_dictionary(self) -> bool:
        return bool(libraries.dictionary(self.code))

    def is_stop_word(self, word: str) -> bool:
        return word in self.stop_words or word.endswith("'")

    def is_word(self, word: str) -> bool:
        """Whether a word in lower case is an ordinary one."""
        known = libraries.dictionary(self.code)
        return self.is_stop_word(word.casefold()) or unicodedata.normalize("NFC", word) in known

    def is_noun(self, word: str) -> bool:
        """Whether a word has its capital only because it is a noun."""
        return False

    def is_place(self, word: str) -> bool:
        return word in self._places

    def often_opens(self, word: str) -> bool:
        """Whether it is of a class that starts sentences, as a verb or an adverb does, and so is no name."""
        return False

    def is_question(self, text: str) -> bool:
        """By its end. Not every script has a question mark, so without rules only a full stop tells."""
        end = text.rstrip("\"”'»“ ")
        return (
            not end.endswith((".", "。")) if self.question_word is NEVER else end.endswith(("?", "？", "؟"))
        )

    def is_nationality(self, word: str) -> bool:
        return self.lemma(word) in self._nationalities

    def unit_of(self, word: str) -> str | None:
        return None if word in self.stop_words and len(word) < 3 else self._units.get(word)

    def lemma(self, word: str) -> str:
        """What a word's inflected forms share."""
        return self._lemma(word)

    def stem(self, word: str) -> str:
        """What the words made from one root share."""
        return self._stemmer(self.lemma(word))

    def root(self, lemma: str) -> str:
        return self._stemmer(lemma)

    def search_stem(self, word: str) -> str:
        """As a search engine indexes it."""
        return self._stemmer(word)

    def bases_of(self, lemma: str) -> set[str]:
        return {lemma, self.root(lemma)}

    def forms_of(self, name: str) -> set[str]:
        """Two spellings are one name if they share one of these."""
        return {name, self.lemma(name)} if self.inflects_names or self.is_nationality(name) else {name}

    def uncapitalized(self, text: str) -> str:
        """Without a first capital that the guard would take for a name's."""
        return text

    def finish(self, draft: str) -> str:
        """Mend what is only typography."""
        text = regex.sub(r" (?=[?,](?: |$))", "", " ".join(draft.split()))
        if self.instructs.match(text):
            return text if text.endswith((".", "?")) else f"{text}."
        if "?" not in text and self.question_word.match(text.lstrip("¿")):
            text = text.rstrip(".") + "?"
        return regex.sub(r"(?<=^¿?)\p{Ll}(?=\p{Ll}*\b)", lambda letter: letter[0].upper(), text)

    def outside_reference(self, text: str) -> str | None:
        """A word such as "he" or "this" that points to nothing in `text`."""
        if found := _first_plain(self.demonstratives, text):
            return found[0]
        if not (found := _first_plain(self.pronouns, text)):
            return None
        before = regex.findall(r"\p{L}+['’]?", text[: found.start()])
        content = [word for word in before if not self.is_stop_word(word.casefold().replace("’", "'"))]
        has_subject = any(word[0].isupper() for word in content) or self.articles & set(before)
        return None if has_subject or len(content) > 1 else found[0]

    def leans_back(self, statement: str) -> str | None:
        """The word by which a statement goes on from the one before."""
        return None

    def styles_for(self, sentence: str) -> list[str]:
        """The deep questions that it can carry."""
        cues = {"compare": self.contrast, "why": self.reason}
        return [style for style, cue in cues.items() if cue.search(sentence)]

    @cached_property
    def article(self) -> Pattern:
        """At the start of a phrase."""
        words = (each.replace("'", "['’]") if each.endswith("'") else f"{each} " for each in self.articles)
        return regex.compile(f"(?i)^(?:{'|'.join(sorted(words)) or '(?!)'})")

    @cached_property
    def _lemma(self) -> Callable[[str], str]:
        known = libraries.dictionary(self.code)

        def lemma(word: str) -> str:
            spellings = (word.capitalize(), word) if self.capitalizes_nouns else (word, word.capitalize())
            return next((known[each] for each in spellings if each in known), word).casefold()

        return lru_cache(_CACHED_WORDS)(lemma)

    @cached_property
    def _stemmer(self) -> Callable[[str], str]:
        return libraries.stemmer(self.code)

    @cached_property
    def _units(self) -> Mapping[str, str]:
        return libraries.units(self.code)

    @cached_property
    def _nationalities(self) -> frozenset[str]:
        return libraries.nationalities(self.code)

    @cached_property
    def _places(self) -> frozenset[str]:
        return libraries.places(self.code)


def _first_plain(pattern: Pattern, text: str) -> regex.Match[str] | None:
    """Not a name that is spelt the same, as in "Muhammad Ali" and "Alemania del Este"."""
    return next((each for each in pattern.finditer(text) if each.start() < 2 or each[0][0].islower()), None)
