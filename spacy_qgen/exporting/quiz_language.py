"""Which language a quiz's instructions are in, and how HTML says so."""

from collections import Counter
from collections.abc import Iterable

from ..lang.base import LanguageRules
from ..lang.catalog import marked_language
from ..lang.detect import language_of
from ..lang.en import ENGLISH
from ..reading.document import Result


def languages_of(result: Result) -> list[LanguageRules]:
    """Of one document's questions. One that does not say, as a teacher's own, goes with the others."""
    marked = [marked_language(each.meta) for each in result.questions]
    if any(marked) or not marked:
        usual = commonest(filter(None, marked))
        return [each or usual for each in marked]
    # A name can make a short question look foreign, so the text must be so too.
    is_english = result.text and language_of(result.text) is ENGLISH
    return [ENGLISH if is_english else language_of(" ".join(q.text for q in result.questions))] * len(marked)


def commonest(languages: Iterable[LanguageRules]) -> LanguageRules:
    return next((lang for lang, _ in Counter(languages).most_common(1)), ENGLISH)


def attributes(lang: LanguageRules, around: LanguageRules | None = None) -> str:
    """For an element's opening tag. There are none inside an element of the same language."""
    if lang is around:
        return ""
    return f' lang="{lang.code}"' + f' dir="{lang.direction}"' * (lang is not ENGLISH or around is not None)


def in_language(html: str, lang: LanguageRules) -> str:
    """For another program's page, whose own language is not known."""
    return f"<div{attributes(lang)}>{html}</div>" if html and lang is not ENGLISH else html


def in_direction(html: str, lang: LanguageRules) -> str:
    """For an option, which a program may show in a list or a report, and so stays bare if it can."""
    return in_language(html, lang) if lang.direction == "rtl" else html
