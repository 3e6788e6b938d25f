"""Telling which language a text is in."""

from functools import cache
from typing import Any

import regex

from . import libraries
from .base import LanguageRules
from .catalog import has_own_rules, rules_for
from .en.words import FUNCTION_WORDS, is_english

_ODDS = 40  # how much likelier than the expected language another must be
_WIDESPREAD = 10  # a language that spaCy has is that much likelier than its dialects and small neighbours
_SHORT_WORDS = 10
_SAMPLES, _SAMPLE_CHARS = 9, 300
_NO_LANGUAGE = "zxx"
_ENGLISH_ONLY = (FUNCTION_WORDS - {"also", "per", "was", "will"}) - {w for w in FUNCTION_WORDS if len(w) < 3}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_of(text: str) -> LanguageRules:
    """English, unless the text clearly is not."""
    return rules_for(other_language(sample_of(text), "en") or "en")


def sample_of(text: str) -> str:
    """Of a long text, pieces from all over it."""
    if len(text) <= _SAMPLES * _SAMPLE_CHARS:
        return text
    return " ".join(
        text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), len(text) // _SAMPLES + 1)
    )


def other_language(text: str, expected: str | None) -> str | None:
    """The text's language code, if it clearly is not the expected one."""
    # Names tell nothing: "Lech Wałęsa founded Solidarność in Gdańsk" is English.
    words = [word for word in regex.findall(r"[\p{L}\p{M}]+", text) if not word[0].isupper()]
    if expected is None or not words:
        return None
    is_short = len(words) < _SHORT_WORDS
    share = sum(len(word) for word in words if is_english(word)) / sum(map(len, words))
    # One foreign title can fill a short sentence.
    seems_english = expected == "en" and share >= (0.35 if is_short else 0.6)
    if seems_english and not (is_short and _ENGLISH_ONLY.isdisjoint([*words, *text[:9].lower().split()[:1]])):
        return None  # most English passes here, which saves loading the identifier
    found, odds = _likeliest(text, expected)
    if found in (expected, _NO_LANGUAGE):
        return None
    # "Mozart war in Wien" has only English words, and too few for the identifier to be sure.
    is_hinted = is_short and expected == "en" and odds > (_ODDS if share == 1 else 1)
    if is_hinted and has_own_rules(found) and all(map(rules_for(found).is_word, words)):
        return found
    is_clear = not seems_english and min(odds, _likeliest(" ".join(words), expected)[1]) > _ODDS
    return found if is_clear else None


def _likeliest(text: str, expected: str) -> tuple[str, float]:
    """With how much likelier it is than the expected language."""
    ranking = _identifier().rank(text.encode(errors="ignore").decode())
    code, chance = max(
        ranking[:5], key=lambda each: each[1] * _WIDESPREAD ** bool(libraries.in_spacy(each[0]))
    )
    return str(code), chance / max(dict(ranking).get(expected, 1.0), 1e-30)
