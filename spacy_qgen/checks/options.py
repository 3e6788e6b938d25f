"""Checks on the options of a multiple-choice item: plain rules, and answering it with the key hidden."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from ..ask.records import Case, Item
from ..lang.base import LanguageRules
from ..question import Rejection
from ..text.compare import content_words, roots
from ..text.grounds import grounds_of
from ..text.passages import Span
from .support import premise_of

_LONGER = 2.0  # than the other options on average, by which a key stands out
_SLACK = 15  # characters that no pupil would notice


def flaw_of_options(question: str, key: str, choices: Sequence[str], lang: LanguageRules) -> Rejection | None:
    """What lets a pupil find the key without knowing it, or keeps the item from being marked."""
    if key not in choices:
        return Rejection(question, "key_not_an_option", f"the answer {key!r} is none of the options")
    detail = next(_flaws(question, key, choices, lang), None)
    return None if detail is None else Rejection(question, "flawed_options", detail)


def _flaws(question: str, key: str, choices: Sequence[str], lang: LanguageRules) -> Iterator[str]:
    others = [each for each in choices if each != key]
    if not others:
        yield "there is only one option"
    if len({" ".join(each.casefold().split()).rstrip(".") for each in choices}) < len(choices):
        yield "two options are the same"
    yield from (
        f"{each!r} can be judged by two of the others" for each in choices if lang.of_the_above.match(each)
    )
    if len(key) > max(map(len, others)) + _SLACK and len(key) > _LONGER * fmean(map(len, others)):
        yield "the right option is much longer than the others"


def sets_key_apart(question: str, key: str, others: Sequence[str], lang: LanguageRules) -> bool:
    """Whether the key alone repeats a word of the question, or alone lacks a word of the other options."""
    own, words = content_words(key, lang), [content_words(each, lang) for each in others]
    asked = roots(question, lang)
    is_echo = asked & roots(key, lang) and not any(asked & roots(each, lang) for each in others)
    return bool(is_echo or frozenset.intersection(*words) - own)


def option_cases(item: Item, question: str, options: Sequence[str]) -> list[Case]:
    """Each option as the answer, against the same sentences. The verifier is not told the key."""
    premise = (
        premise_of(item.task, [*item.evidence, *option_grounds(item, question, options)]) if options else ""
    )
    return [Case(item.task, question, option, premise, is_option=True) for option in options]


def option_grounds(item: Item, question: str, options: Sequence[str]) -> list[Span]:
    """What the document says of the question, and of each option as its answer."""
    outline = item.task.source.outline
    each = (span for option in options for span in grounds_of(outline, question, option, most=1))
    return sorted({*grounds_of(outline, question), *each})


def is_negative(item: Item) -> bool:
    """Whether it asks which option does not hold."""
    return bool(item.choices and item.lang.negative_stem.search(item.text))
