"""Which of the documents' main ideas have a question."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from ..reading.document import Id, Result


@dataclass(frozen=True)
class Idea:
    text: str
    is_topic: bool  # the user asked for it
    numbers: list[int] = field(default_factory=list)  # of its questions, counted through all the documents

    @property
    def where(self) -> str:
        return f"question{'s' * (len(self.numbers) > 1)} {', '.join(map(str, self.numbers))}"


def ideas_of(results: Iterable[Result]) -> list[Idea]:
    """Each once, with the topics first: an idea that one document lacks may be covered in another."""
    ideas: dict[str, Idea] = {}
    numbers: dict[tuple[Id, str | None], list[int]] = {}  # a document may come in several results
    results, counter = list(results), count(1)
    for result in results:
        for question in result.questions:
            numbers.setdefault((result.id, question.id), []).append(next(counter))
    for result in results:
        for each in result.report.coverage:
            idea = ideas.setdefault(each.idea.casefold(), Idea(each.idea, each.source == "topic"))
            own = (number for name in each.questions for number in numbers.get((result.id, name), ()))
            idea.numbers[:] = sorted({*idea.numbers, *own})
    return sorted(ideas.values(), key=lambda idea: not idea.is_topic)
