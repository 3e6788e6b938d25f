"""Finding a language's rules, by its code or by what a user calls it."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec

import regex
from babel import Locale

from ..errors import QGenError
from . import libraries
from .base import LanguageRules

_CODE = regex.compile(r"[a-z]{2,3}")
_BUILT: dict[str, LanguageRules] = {}  # one of each, since rules keep what they have looked up


def rules_for(code: str) -> LanguageRules:
    """Those of a class with that code, such as the one in this folder's file of that name, or the base."""
    if code not in LanguageRules.known and _CODE.fullmatch(code) and find_spec(f"{__package__}.{code}"):
        import_module(f"{__package__}.{code}")
    rules = LanguageRules.known.get(code, LanguageRules)
    if type(_BUILT.get(code)) is not rules:
        _BUILT[code] = rules(code)
    return _BUILT[code]


def has_own_rules(code: str) -> bool:
    return type(rules_for(code)) is not LanguageRules


def code_of(typed: str | None) -> str | None:
    """From "de", "pt-BR", "German" or "Deutsch". None stands for "auto" too."""
    if typed is None or (name := typed.strip().casefold()) in ("", "auto"):
        return None
    code, names = regex.split(r"[-_]", name)[0], Locale("en").languages
    if _CODE.fullmatch(code) and (own := libraries.locale(code)) and code != "und":
        return own.language
    if _CODE.fullmatch(code) and (code in names or has_own_rules(code)):
        return code
    for each in (each for each in map(str, names) if len(each) == 2):
        native = (own := libraries.locale(each)) and own.language_name
        if name in (names[each].casefold(), (native or "").casefold()):
            return each
    raise QGenError(f"Unknown language {typed!r}: give its code, such as es, de, fr, it or pt.")


def language_mark(lang: LanguageRules) -> dict[str, str]:
    """For a question's `meta`. An English question has none."""
    return {} if lang.code == "en" else {"language": lang.code}


def marked_language(meta: object) -> LanguageRules | None:
    """A question from elsewhere may use the field for something else."""
    code = meta.get("language") if isinstance(meta, Mapping) else None
    try:
        return rules_for(own) if isinstance(code, str) and (own := code_of(code)) else None
    except QGenError:
        return None
