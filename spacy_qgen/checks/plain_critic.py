"""The critic for the default chat model in other languages than English, where no model tells its faults."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from ..ask.records import Item
from ..lang.base import LanguageRules
from ..text.tokens import tokenize
from .critic import usual_share
from .fitted import OTHERS_ACCEPTED

_USUAL_WORDS = 10
_NEXT_PART = regex.compile(r"[,;]\s|[、،，]")
_YES, _NO = 0.75, 0.25


class PlainCritic:
    aim = 0.65  # about two in five of that model's drafts reach it

    def __call__(self, items: Sequence[Item]) -> Iterator[Item]:
        for item in items:
            # An explanation has commas without being a list.
            key = "" if item.task.kind.is_inferred else item.answer or ""
            signals = plain_signals(item.text, key, item.task.passage.line.text, item.lang)
            yield replace(
                item, score=usual_share(item) or OTHERS_ACCEPTED.chance({**item.signals, **signals})
            )


def plain_signals(question: str, key: str, passage: str, lang: LanguageRules) -> dict[str, float]:
    """Each is between 0 and 1. The model's grammar slips where it leaves the text's wording, or runs long."""
    asked = _words(question, lang)
    pairs, known = list(pairwise(asked)), set(pairwise(_words(passage, lang)))
    return {
        "copied": (sum(pair in known for pair in pairs) + 1) / (len(pairs) + 2),
        "brevity": _USUAL_WORDS / (_USUAL_WORDS + len(asked)),
        "number": _YES if regex.search(r"\d", key) else _NO,
        "single": 1 / (2 + len(_NEXT_PART.findall(key))),
    }


def _words(text: str, lang: LanguageRules) -> list[str]:
    return [token.key for token in tokenize(text, lang) if token.kind != "mark"]
