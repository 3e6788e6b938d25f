"""Rules for a language that has no file of its own."""

from functools import cache

from spacy.util import get_lang_class


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's, which hold the question words too. There are none for a language that spaCy lacks."""
    try:
        return frozenset(word.casefold() for word in get_lang_class(language).Defaults.stop_words)
    except ImportError:
        return frozenset()
