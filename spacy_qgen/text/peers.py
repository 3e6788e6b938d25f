"""A document's own names and terms, as a source of distractors."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ..protocols import Target
from ..question import Entity
from .passages import Outline, Span

_NEAREST = 12


class Peers:
    def __init__(self, outline: Outline, targets: Callable[[], Iterable[Target]]) -> None:
        self.outline = outline
        self._targets = targets

    def of(self, target: Target) -> list[str]:
        """Names with its label, or else terms with its last word, the nearest first."""
        group = self._groups.get(self._group(target), [])
        place = bisect_left(group, (target.start, ""))
        around = group[max(place - _NEAREST, 0) : place + _NEAREST]
        return [text for _, text in sorted(around, key=lambda peer: abs(peer[0] - target.start))[:_NEAREST]]

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.text for each in self._names.values()))

    def named_like(self, span: Span) -> list[str]:
        """The other names with the label of the one at a span, if it is one."""
        names = (each for each in self.outline.entities if each.start < span[1] and span[0] < each.end)
        label = next((each.label for each in names if 2 * len(each.text) > span[1] - span[0]), None)
        near = sorted(self._names.values(), key=lambda each: abs(each.start - span[0]))
        return list(dict.fromkeys(each.text for each in near if each.label == label))

    def label(self, target: Target) -> str:
        """That of the name which the target is, give or take an article or a possessive."""
        name = self._names.get(target.start) or self._names.get(target.start - len("the "))
        return name.label if name and 0 <= name.end - target.end <= len("'s") else ""

    @cached_property
    def _names(self) -> dict[int, Entity]:
        return {each.start: each for each in self.outline.entities if not each.text.islower()}

    @cached_property
    def _groups(self) -> dict[str, list[tuple[int, str]]]:
        """Each text once, where it first stands."""
        firsts: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for target in sorted(self._targets(), key=lambda target: target.start):
            firsts[self._group(target)].setdefault(self._text(target), target.start)
        return {group: [(start, text) for text, start in own.items()] for group, own in firsts.items()}

    def _group(self, target: Target) -> str:
        return self.label(target) or self._text(target).rpartition(" ")[2].lower()

    def _text(self, target: Target) -> str:
        return " ".join(self.outline.text[target.start : target.end].split())
