"""English's word lists and patterns, under the names that every language has."""

from collections.abc import Mapping
from functools import cached_property

import regex

from ..base import LanguageRules
from ..catalog import rules_for
from . import aids, asides, manuals, phrases, questions, reasons, standalone, statements, words


class English(LanguageRules):
    code = "en"
    name = "English"
    direction = "ltr"
    has_decimal_comma = False
    has_dictionary = True
    inflects_names = False

    articles = frozenset({"the", "a", "an"})
    article = phrases.ARTICLE
    stop_words = words.FUNCTION_WORDS
    months = words.MONTHS
    date_glue = frozenset({"of"})

    question_word = manuals.OPENS_A_QUESTION
    instructs = questions.INSTRUCTS
    asks_why = questions.ASKS_FOR_A_REASON
    asks_to_explain = reasons.ASKS_TO_EXPLAIN
    cites_the_text = questions.CITES_THE_TEXT
    about_the_text = questions.ABOUT_THE_TEXT
    negative_stem = questions.NEGATIVE_STEM
    of_the_above = questions.OF_THE_ABOVE
    true_or_false = questions.TRUE_OR_FALSE
    either = regex.compile(" or ")

    connective = statements.CONNECTIVE
    denial = statements.DENIAL
    naming = phrases.NAMING
    defining = aids.IS_DEFINED

    caption = asides.CAPTION
    pointer = asides.POINTER
    objectives = aids.OBJECTIVES
    glossary = aids.GLOSSARY
    summary = aids.SUMMARY
    exercises = asides.EXERCISES
    back_matter = asides.BACK_MATTER

    addresses_the_user = manuals.ADDRESSES_THE_USER
    trouble = manuals.TROUBLE
    asks_how = manuals.ASKS_HOW
    complains = manuals.COMPLAINS

    @cached_property
    def number_words(self) -> Mapping[str, str]:
        return {word: word for word in words.NUMBER_WORDS}

    def is_stop_word(self, word: str) -> bool:
        return word in words.FUNCTION_WORDS

    def is_word(self, word: str) -> bool:
        return words.is_english(word)

    def unit_of(self, word: str) -> str | None:
        return unit if (unit := words.singular(word)) in words.UNITS else None

    def lemma(self, word: str) -> str:
        return words.singular(word)

    def stem(self, word: str) -> str:
        return words.stem(word)

    def root(self, lemma: str) -> str:
        return words.root(lemma)

    def bases_of(self, lemma: str) -> set[str]:
        return words.bases_of(lemma)

    def forms_of(self, name: str) -> set[str]:
        return {name}

    def uncapitalized(self, text: str) -> str:
        return words.uncapitalized(text)

    def finish(self, draft: str) -> str:
        return questions.finish(draft)

    def outside_reference(self, text: str) -> str | None:
        return standalone.outside_reference(text)

    def leans_back(self, statement: str) -> str | None:
        return found[0] if (found := statements.LEANS_BACK.match(statement)) else None

    def styles_for(self, sentence: str) -> list[str]:
        return reasons.styles_for(sentence)


ENGLISH = rules_for("en")
