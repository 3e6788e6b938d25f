"""Noticing a passage that is not in the generator's language."""

from functools import cache
from typing import Any

import regex

from .en.words import is_english

_ODDS = 40  # how much likelier than the expected language another must be


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def other_language(text: str, expected: str | None) -> str | None:
    """The text's language code, if it clearly is not the expected one."""
    # Names tell nothing: "Lech Wałęsa founded Solidarność in Gdańsk" is English.
    words = [word for word in regex.findall(r"[\p{L}\p{M}]+", text) if not word[0].isupper()]
    if expected is None or not words:
        return None
    # Most English passes on its words alone, which saves loading the identifier.
    english = sum(len(word) for word in words if is_english(word))
    share = 0.6 if len(words) >= 10 else 0.35  # one foreign title can fill a short sentence
    if expected == "en" and english >= share * sum(map(len, words)):
        return None
    rankings = [_identifier().rank(sample) for sample in (text, " ".join(words))]
    odds = (ranking[0][1] > _ODDS * dict(ranking).get(expected, 1.0) for ranking in rankings)
    return str(rankings[0][0][0]) if all(odds) else None


def language_of(text: str, expected: str | None) -> str:
    """Where none is expected, English unless the text clearly is not."""
    return expected or other_language(text, "en") or "en"
