"""Making the task for one answer or sentence, in each of the ways in which it is tried."""

from collections.abc import Sequence
from dataclasses import replace

from ..ask.records import Kind, Outcome, Source, Task
from ..ask.settings import Settings
from ..lang.catalog import rules_for
from ..lang.detect import other_language, sample_of
from ..lang.en.reasons import openings_for
from ..protocols import Target
from ..text.passages import PASSAGE_CHARS, Passage

# A supplied answer cannot be exchanged for a better one, so it is tried in several ways: each is a
# passage size (0 is the answer's sentence alone) and an opening that the drafts are forced to have.
_WHOLE = (PASSAGE_CHARS, "")
_WAYS = (_WHOLE, (0, ""), (PASSAGE_CHARS, "What"), (0, "Which"), (0, "How"), (0, "Where"))


def takes_passages(kind: Kind, settings: Settings) -> bool:
    """Whether the generator gets a passage and no answer."""
    takes_answer = settings.generator is None or settings.generator.takes_answer
    return not (takes_answer or kind.is_inferred or kind.is_quoted)


def takes_sentences(kind: Kind, settings: Settings) -> bool:
    """Whether a generator that was not trained for this kind is led to it by a sentence and an opening."""
    return kind.is_inferred and settings.generator is not None and not settings.is_deep


def first_try(
    source: Source, kind: Kind, target: Target, settings: Settings, answer: str | None = None
) -> Task:
    size, opening = _ways(source, kind, target, settings)[0]
    return Task(source, kind, target, _passage(source, kind, target, size), answer, opening=opening)


def next_try(outcome: Outcome, settings: Settings) -> Task | None:
    task, missing, tried, _ = outcome
    ways, retry = _ways(task.source, task.kind, task.target, settings), task.retry + 1
    if retry == len(ways):
        return None
    size, opening = ways[retry]
    passage = _passage(task.source, task.kind, task.target, size)
    task = replace(task, passage=passage, opening=opening, count=missing, retry=retry, tried=tried)
    return replace(task, is_last_try=retry + 1 == len(ways))


def language_note(passage: str, source: Source, settings: Settings) -> str | None:
    """Why a passage cannot be asked about, if it is not in the writer's language or the document's."""
    only, named, lang = settings.only_language, settings.language, source.outline.lang
    if only and (found := named or other_language(passage, only)) not in (None, only):
        return (
            f"The model is {rules_for(only).name}-only, and a passage is in another language ({found}). "
            'For other languages use --writer chat, or writer="chat".'
        )
    takes_any = settings.generator and settings.generator.language is None
    if only or named or takes_any or not (found := other_language(passage, lang.code)):
        return None
    return f"A passage in {rules_for(found).name} was passed over, since the document is in {lang.name}."


def language_notes(source: Source, settings: Settings) -> dict[str, None]:
    """For a whole text that the generator cannot read, in which the plan may find no passage at all."""
    note = settings.only_language and language_note(sample_of(source.outline.text), source, settings)
    return {note: None} if note else {}


def _passage(source: Source, kind: Kind, target: Target, size: int) -> Passage:
    passage = source.outline.around(target.start, target.end, size, kind.is_inferred)
    return passage if kind.is_quoted else source.outline.structured(passage, target.start)


def _ways(source: Source, kind: Kind, target: Target, settings: Settings) -> Sequence[tuple[int, str]]:
    if kind.is_quoted or takes_passages(kind, settings):
        return [(0, "")]
    if takes_sentences(kind, settings):
        return [(PASSAGE_CHARS, each) for each in openings_for(source.outline.line(target.start, target.end))]
    # An inference needs the whole passage. A sampler draws anew, and other writers are told what they tried.
    return [_WHOLE] * 3 if kind.is_inferred or settings.generator is None else _WAYS
