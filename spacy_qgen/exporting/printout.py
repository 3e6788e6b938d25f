"""What a student's sheet and a teacher's key say. HTML and Word only lay it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..reading.document import Result
from .listing import printable
from .paper import Paper, title_for
from .quiz import Item, items_of
from .versions import in_version

_LINES = {"typed": 1, "essay": 4}  # to write on


@dataclass(frozen=True)
class Entry:
    stem: str
    task: str = ""  # what to do, where the stem does not say
    options: Sequence[str] = ()
    boxes: Sequence[str] = ()  # to tick
    lines: int = 0
    answer: str = ""
    notes: Sequence[tuple[str, str]] = ()  # each with its label


@dataclass(frozen=True)
class Printout:
    title: str
    subtitle: str
    entries: Sequence[Entry]
    fields: Sequence[str] = ()  # that the student fills in at the top

    @property
    def name(self) -> str:
        return " · ".join(filter(None, (self.title, self.subtitle)))


def sheet_of(results: Sequence[Result], paper: Paper) -> Printout:
    """It holds nothing of the answers, so that no layout can leak one."""
    entries = [_asked(item) for item in in_version(list(items_of(results)), paper.version)]
    version = f"Version {paper.version}" if paper.version else ""
    return Printout(title_for(results, paper), version, entries, ("Name", "Date"))


def key_of(results: Sequence[Result], paper: Paper) -> Printout:
    items = in_version(list(items_of(results)), paper.version)
    entries = [_answered(item, paper.version) for item in items]
    version = f", version {paper.version}" if paper.version else ""
    return Printout(title_for(results, paper), f"Answer key{version}", entries)


def _asked(item: Item) -> Entry:
    return Entry(
        item.stem,
        item.task,
        options=[text for text, _ in item.options] if item.form == "choice" else (),
        boxes=("True", "False") if item.form == "true_false" else (),
        lines=_LINES.get(item.form, 0),
    )


def _answered(item: Item, version: str | None) -> Entry:
    answer = item.answer.title() if item.form == "true_false" else item.letter + item.answer
    if item.form == "essay":
        answer = f"A possible answer: {answer}" if answer else "Answers will vary."
    others = dict.fromkeys(map(printable, item.question.also_right if item.form in _LINES else ()))
    notes = {
        "Also accept": "; ".join(each for each in others if each not in ("", item.answer)),
        "Why": item.explanation,
        "Evidence": item.quotation or (f"page {item.page}" if item.page else ""),
        "In version A": f"question {item.number}" if version == "B" else "",
    }
    return Entry(item.stem, answer=answer, notes=[(label, text) for label, text in notes.items() if text])
