"""The plan that chooses each answer, or the sentence to ask about, before a question is written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from spacy.tokens import Doc

from ..ask.records import Idea, Item, Kind, Outcome, Source, Task
from ..ask.settings import Settings
from ..ask.turns import turns
from ..lang.en import ENGLISH
from ..lang.en.reasons import cue_of, stated_reasons
from ..protocols import Target, TargetRanker
from ..question import Rejection
from ..text.formulas import whole_formula
from ..text.passages import Outline
from ..text.tokens import count_words
from .spread import TargetQueue
from .targets.plain import plain_targets
from .targets.ranker import rank_targets
from .tasks import first_try, language_note, language_notes, takes_passages, takes_sentences

_MIN_CONTEXT_WORDS = 2
_GOOD_PROMISE = 0.73
_MAX_SETBACK = 0.25  # of a target's score, when its drafts are weak
_SENTENCE_WORDS = range(8, 60)


class ChosenTargets:
    """A target gets one try: another costs as little, and is likelier to work."""

    refused: Sequence[Rejection] = ()

    def __init__(self, source: Source, topics: Sequence[Idea], settings: Settings) -> None:
        self.requested = n = settings.n
        self.notes = missing_topics(topics) | language_notes(source, settings)
        self._source = source
        self._kinds = settings.kinds
        self._settings = settings
        self._budget = 4 * n + 8  # targets, so that cost follows n and not the document's length
        self._deferred: dict[Target, Task] = {}
        targets = {kind.name: _on(topics, self._targets(kind), source.outline) for kind in self._kinds}
        self._queue = TargetQueue(targets, source.outline, n, settings.seed)

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        self._queue.failed([each.task.target for each in last if each.missing])
        for outcome in (each for each in last if each.deferred):
            self._defer(outcome.task, outcome.deferred)
        taken, kinds = [item.task.kind for item in kept], list(self._kinds)
        tasks: list[Task] = []
        while (self._budget or self._deferred) and kinds and len(taken) < self.requested:
            kind = next(turns(kinds, taken))
            if (target := self._queue.take(kind.name, partial(self._suits, kind), kind.is_quoted)) is None:
                kinds = [each for each in kinds if each != kind]
            elif task := self._deferred.pop(target, None) or self._new_task(kind, target):
                tasks.append(task)
                taken.append(task.kind)
        return tasks

    def explain(self, has_kept: bool, has_rejected: bool) -> list[str]:
        if not self._budget and (has_kept or has_rejected):
            return ["The budget of targets is spent."]
        return nothing_left(has_kept, bool(self.notes))

    def _targets(self, kind: Kind) -> Sequence[Target]:
        outline = self._source.outline
        if takes_passages(kind, self._settings):
            spans = (span for span in outline.passages() if 0 in outline.asides[slice(*span)])
            return [Target(*span, min((span[1] - span[0]) / 400, 1.0)) for span in spans]
        if self._settings.is_deep and kind.is_inferred:  # a noun as the answer gets a shallow question
            others = (replace(target, score=target.score / 2) for target in self._source.spans())
            return [*_reasons(outline), *others]
        return list(_sentences(outline)) if takes_sentences(kind, self._settings) else self._source.spans()

    def _suits(self, kind: Kind, target: Target) -> bool:
        if target in self._deferred:
            return True
        return self._budget > 0 and (kind.suits is None or kind.suits(self._source, target))

    def _defer(self, task: Task, drafts: Sequence[Item]) -> None:
        """The target waits for its turn again, with a lower score."""
        setback = min(1.5 * (task.bar - drafts[0].score), _MAX_SETBACK)
        target = replace(task.target, score=task.target.score - setback)
        self._deferred[target] = replace(task, target=target, bar=0.0, deferred=tuple(drafts))
        self._queue.put_back(task.kind.name, target)

    def _new_task(self, kind: Kind, target: Target) -> Task | None:
        """None, if the target's passage cannot be asked about."""
        self._budget -= 1
        outline, settings = self._source.outline, self._settings
        has_answer = not (takes_passages(kind, settings) or takes_sentences(kind, settings))
        answer = outline.text[target.start : target.end] if has_answer else ""
        passage = outline.around(target.start, target.end).line.text
        if note := language_note(passage, self._source, settings):
            self.notes[note] = None
        elif count_words(passage) - count_words(answer) >= _MIN_CONTEXT_WORDS:
            task = first_try(self._source, kind, target, settings, answer or None)
            return replace(task, bar=_GOOD_PROMISE) if settings.reads(kind) else task
        return None


def _on(topics: Sequence[Idea], targets: Sequence[Target], outline: Outline) -> Sequence[Target]:
    """With topics, those in the sentences that name one, and where none does, in its passages."""
    if not topics:
        return targets
    wanted = bytearray(len(outline.text))
    for topic in topics:
        named = [span for mention in topic.mentions for span in outline.spans(*mention)]
        for start, end in named or [(each.start, each.end) for each in topic.places]:
            wanted[start:end] = b"\1" * (end - start)
    return [target for target in targets if 1 in wanted[target.start : target.end]]


def missing_topics(ideas: Sequence[Idea]) -> dict[str, None]:
    missing = (idea.name for idea in ideas if idea.source == "topic" and not idea.places)
    return dict.fromkeys(f"The text does not speak of {name!r}." for name in missing)


def nothing_left(has_kept: bool, has_notes: bool) -> list[str]:
    """Where nothing was kept, the notes already say why."""
    note = f"The text has nothing {'more ' * has_kept}to ask about that passes the checks."
    return [note] if has_kept or not has_notes else []


def ranked_spans(doc: Doc, outline: Outline, ranker: TargetRanker) -> list[Target]:
    """Those that stand inside one statement."""
    asides = outline.asides

    def is_in_a_statement(target: Target) -> bool:
        sentence = outline.sentences[outline.sentence_at(target.start)]
        inside = sentence.start <= target.start and target.end <= sentence.end
        return inside and 1 not in asides[target.start : target.end]

    if not outline.sentences:
        return []
    # The default ranker was trained on English.
    is_plain = outline.lang is not ENGLISH and ranker is rank_targets
    ranked = plain_targets(doc, outline) if is_plain else ranker(doc)
    whole = (Target(*whole_formula(outline.text, each.start, each.end), each.score) for each in ranked)
    return list(filter(is_in_a_statement, whole))


def _sentences(outline: Outline) -> Iterator[Target]:
    """First those that give a reason, a consequence or a means."""
    asides = outline.asides
    for start, end, *_ in outline.sentences:
        sentence = outline.text[start:end]
        if len(sentence.split()) in _SENTENCE_WORDS and 0 in asides[start:end]:
            yield Target(start, end, {"Why": 0.8, "": 0.4}.get(cue_of(sentence), 0.7))


def _reasons(outline: Outline) -> Iterator[Target]:
    for start, end, *_ in outline.sentences:
        if 0 in outline.asides[start:end]:
            yield from (Target(start + a, start + b, 1.0) for a, b in stated_reasons(outline.text[start:end]))
