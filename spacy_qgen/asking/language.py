"""Noticing a passage that is not in the generator's language."""

from functools import cache
from typing import Any

import regex

from ..delex.words import is_english


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def other_language(text: str, expected: str | None) -> str | None:
    """The text's language code, if it clearly is not the expected one."""
    words = regex.findall(r"\p{L}{3,}", text.lower())
    # Most English passes on its words alone, which saves loading the identifier.
    if (
        expected is None
        or not words
        or (expected == "en" and sum(map(is_english, words)) >= 0.6 * len(words))
    ):
        return None
    ranking = _identifier().rank(text)
    (best, probability), likelihood = ranking[0], dict(ranking).get(expected, 1.0)
    return str(best) if likelihood < probability / 40 else None
