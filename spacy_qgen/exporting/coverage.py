"""Which of the documents' main ideas have a question."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..reading.document import Result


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
    before = 0
    for result in results:
        numbers = {question.id: before + place for place, question in enumerate(result.questions, 1)}
        before += len(result.questions)
        for each in result.report.coverage:
            idea = ideas.setdefault(each.idea.casefold(), Idea(each.idea, each.source == "topic"))
            idea.numbers.extend(
                sorted({numbers[name] for name in each.questions if name in numbers} - {*idea.numbers})
            )
    return sorted(ideas.values(), key=lambda idea: not idea.is_topic)
