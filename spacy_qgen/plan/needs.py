"""Which idea, in which of its passages, most needs a question."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..ask.records import Idea, Kind, Task
from ..lang.en.aids import ASKS_FOR_REASONS
from ..protocols import Target

_TRIES = 2  # for which a topic or an objective goes before all else


class Needs:
    def __init__(
        self, asked: Sequence[Task], failed: Sequence[Task], covered: Mapping[Idea, int], part_chars: float
    ) -> None:
        """`asked` are the tasks that gave a question, or still may. `covered` counts questions by idea."""
        self._asked = asked
        self._tried = [*asked, *failed]
        self._covered = covered
        self._own, self._failures = (Counter(task.idea for task in tasks) for tasks in (asked, failed))
        self._part_chars = part_chars
        self._parts = Counter(self._part(task.target) for task in asked)

    def is_due(self, idea: Idea) -> bool:
        return idea.is_required and not self._own[idea] and self._failures[idea] < _TRIES

    def of(self, idea: Idea, rank: int, kind: Kind) -> float:
        """For its passage of that rank. Each question on the idea, or near the passage, lowers it."""
        place = idea.places[rank]
        crowd = sum(meet(place, task.target) for task in self._tried) + 0.3 * self._parts[self._part(place)]
        if idea.mentions:  # a term is asked where it is defined, however many others are defined there
            crowd *= 0.3
        return (
            _weight(idea, kind)
            / (1 + self._count(idea) + 0.4 * self._failures[idea])
            / (1 + crowd)
            * 0.7**rank
        )

    def _count(self, idea: Idea) -> float:
        """One question is about enough for a heading or a term."""
        if idea.source == "heading":
            return 3 * sum(meet(task.target, place) for task in self._asked for place in idea.places)
        is_touched = self._covered[idea] > self._own[idea]  # by a question on another idea
        return self._own[idea] * (3 if idea.source == "term" else 1) + 0.3 * is_touched

    def _part(self, target: Target) -> int:
        return int(target.start / self._part_chars)


def meet(first: Target, second: Target) -> bool:
    return first.start < second.end and second.start < first.end


def _weight(idea: Idea, kind: Kind) -> float:
    """A term is best recalled or told from its siblings. A why or a how is best explained."""
    weight = 1.0 if idea.source == "topic" else idea.weight
    if kind.is_inferred:
        return weight * (0.6 if idea.mentions else 1)
    return weight * (0.8 if ASKS_FOR_REASONS.search(idea.name) else 1)
