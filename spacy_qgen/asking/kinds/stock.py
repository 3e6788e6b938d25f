"""A document's own names and terms, as a source of distractors."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ...protocols import Target
from ...question import Entity
from ..passages import Outline

_NEAREST = 12


class Stock:
    def __init__(self, outline: Outline, targets: Callable[[], Iterable[Target]]) -> None:
        self.outline = outline
        self._targets = targets

    def peers(self, target: Target) -> list[str]:
        """Names with its label, or else terms with its last word, the nearest first."""
        label = self.label(target)
        group = self._groups[label or self._text(target).split()[-1].lower()]
        nearest = sorted(group, key=lambda peer: abs(peer.start - target.start))
        return list(dict.fromkeys(map(self._text, nearest)))[:_NEAREST]

    def label(self, target: Target) -> str:
        """That of the name which the target is, give or take an article or a possessive."""
        name: Entity | None = self._names.get(target.start) or self._names.get(target.start - len("the "))
        return name.label if name and 0 <= name.end - target.end <= len("'s") else ""

    @cached_property
    def _names(self) -> dict[int, Entity]:
        return {each.start: each for each in self.outline.entities if not each.text.islower()}

    @cached_property
    def _groups(self) -> defaultdict[str, list[Target]]:
        groups = defaultdict(list)
        for target in self._targets():
            if words := self._text(target).split():
                groups[self.label(target) or words[-1].lower()].append(target)
        return groups

    def _text(self, target: Target) -> str:
        return " ".join(self.outline.text[target.start : target.end].split())
