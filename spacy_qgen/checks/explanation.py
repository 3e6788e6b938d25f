"""The step that holds a deep question's explanation to the same standard as its key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Case, Item, Verdict
from ..ask.settings import Settings
from ..lang.en.asides import SEE_EXHIBIT
from ..question import Rejection
from ..text.compare import roots
from .faithful import guard
from .language import is_in_english
from .support import HOLDS, premise_for


def check_explanations(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    """Where the writer's is missing or fails, the evidence explains the key in the text's own words."""
    sound = [item for item in items if _is_sound(item, settings)]
    if settings.verifier:
        cases = [Case(item.task, item.explanation or "", "true", premise_for(item)) for item in sound]
        sound = [
            item for item, chance in zip(sound, settings.verifier(cases), strict=True) if chance >= HOLDS
        ]
    for item in items:
        if any(item is each for each in sound):
            yield item
        else:
            yield replace(item, explanation=_quoted(item) if item.task.kind.is_inferred else None)


def _quoted(item: Item) -> str:
    lines = (SEE_EXHIBIT.sub("", item.task.source.outline.line(*span)) for span in item.evidence)
    return max(lines, key=lambda line: len(roots(line, item.lang) & roots(item.answer or "", item.lang)))


def _is_sound(item: Item, settings: Settings) -> bool:
    """It adds to the key, and invents no name or number."""
    if not (text := item.explanation) or roots(text, item.lang) <= roots(
        f"{item.text} {item.answer}", item.lang
    ):
        return False
    if is_in_english(text, item.task.passage.source, item.lang):
        return False
    return not isinstance(guard(item.task, item.lang.uncapitalized(text), settings), Rejection)
