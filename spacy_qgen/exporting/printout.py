"""What a student's sheet and a teacher's key say. HTML and Word only lay it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..lang.base import LanguageRules
from ..reading.document import Result
from .listing import printable
from .paper import Paper, title_for
from .quiz import Item, items_of, language_of_quiz
from .versions import in_version

_LINES = {"typed": 1, "essay": 4}  # to write on


@dataclass(frozen=True)
class Entry:
    stem: str
    lang: LanguageRules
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
    lang: LanguageRules
    fields: Sequence[str] = ()  # that the student fills in at the top

    @property
    def name(self) -> str:
        return " · ".join(filter(None, (self.title, self.subtitle)))


def sheet_of(results: Sequence[Result], paper: Paper) -> Printout:
    """It holds nothing of the answers, so that no layout can leak one."""
    items = in_version(list(items_of(results)), paper.version)
    say = (lang := language_of_quiz(items)).phrasebook
    version = say.version.format(paper.version) if paper.version else ""
    return Printout(title_for(results, paper), version, list(map(_asked, items)), lang, (say.name, say.date))


def key_of(results: Sequence[Result], paper: Paper) -> Printout:
    items = in_version(list(items_of(results)), paper.version)
    say = (lang := language_of_quiz(items)).phrasebook
    subtitle = say.key_of_version.format(paper.version) if paper.version else say.key
    return Printout(
        title_for(results, paper), subtitle, [_answered(each, paper.version) for each in items], lang
    )


def _asked(item: Item) -> Entry:
    shown = [item.shown(text) for text, _ in item.options]
    return Entry(
        item.stem,
        item.lang,
        item.task,
        options=shown if item.form == "choice" else (),
        boxes=shown if item.form == "true_false" else (),
        lines=_LINES.get(item.form, 0),
    )


def _answered(item: Item, version: str | None) -> Entry:
    say, answer = item.lang.phrasebook, item.letter + item.shown(item.answer)
    if item.form == "essay":
        answer = say.possible_answer.format(answer) if answer else say.answers_vary
    others = dict.fromkeys(map(printable, item.question.also_right if item.form in _LINES else ()))
    texts = {
        say.also_accept: "; ".join(each for each in others if each not in ("", item.answer)),
        say.why: item.explanation,
        say.evidence: item.quotation or item.place,
        say.in_version_a: say.question.format(item.number) if version == "B" else "",
    }
    notes = [(label + say.colon, text) for label, text in texts.items() if text]
    return Entry(item.stem, item.lang, answer=answer, notes=notes)
