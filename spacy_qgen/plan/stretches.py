"""The plan for a writer that picks its own answers: passages, spread over the document."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..ask.records import Item, Kind, Outcome, Plan, Source, Task
from ..ask.settings import Settings
from ..lang.en.reasons import cue_of
from ..protocols import Target
from ..question import Rejection
from ..text.compare import roots
from ..text.passages import PASSAGE_CHARS, Outline
from ..text.sentences import Sentence
from .chosen import nothing_left
from .tasks import language_note

_ENOUGH_CHARS = 400  # a passage this long ends with its paragraph
_SHORT_CHARS = 200
_LEAST_WORDS = 4
_PER_PASSAGE = 2
_MOST_PER_PASSAGE = 5
_VISITS = 2
_AIM = 0.72  # about one in three of the default chat model's items reach it


class Stretch(NamedTuple):
    target: Target
    reasons: float  # the share of its sentences that give a cause, a consequence or a means


class ChosenPassages:
    refused: Sequence[Rejection] = ()

    def __init__(self, source: Source, kinds: Sequence[Kind], settings: Settings, first: Plan | None) -> None:
        """The plan `first` runs to its end, and this one asks for whatever is still missing."""
        self.requested = settings.n
        self.notes = first.notes if first else {}
        self._source = source
        self._kinds = kinds
        self._settings = settings
        self._first = first
        self._budget = 3 * settings.n + 6  # questions, so that cost follows n and not the document's length
        self._aim = _AIM if settings.critic else 0.0
        self._stretches = stretches_of(source.outline)
        self._visits: Counter[Target] = Counter()
        self._tried: dict[Target, tuple[str, ...]] = {}

    def next_tasks(self, last: Sequence[Outcome], kept: Sequence[Item]) -> list[Task]:
        if self._first and (tasks := self._first.next_tasks(last, kept)):
            return tasks
        self._first = None
        self._tried |= {outcome.task.target: outcome.tried for outcome in last}
        tasks = []
        while not tasks and len(kept) < self.requested and self._budget > 0 and self._open():
            tasks = list(self._round(kept))
        return tasks

    def explain(self, has_kept: bool, has_rejected: bool) -> list[str]:
        if self._budget <= 0 and (has_kept or has_rejected):
            return ["The budget of passages is spent."]
        return nothing_left(has_kept, bool(self.notes))

    def _open(self) -> list[Stretch]:
        """No passage is asked about again while another has had fewer turns."""
        fewest = min((self._visits[each.target] for each in self._stretches), default=_VISITS)
        return [each for each in self._stretches if self._visits[each.target] == fewest < _VISITS]

    def _round(self, kept: Sequence[Item]) -> Iterator[Task]:
        """The best passage from each of several equal parts of what is open."""
        missing, stretches = self.requested - len(kept), self._open()
        counts = Counter(item.task.kind for item in kept)
        parts = min(max(math.ceil(missing / _PER_PASSAGE), min(missing, len(self._kinds))), len(stretches))
        for part in range(parts):
            kind = min(self._kinds, key=counts.__getitem__)
            own = stretches[part * len(stretches) // parts : (part + 1) * len(stretches) // parts]
            target = max(
                own, key=lambda each: each.target.score * (1 + kind.is_inferred * each.reasons)
            ).target
            count = min(missing // parts + (part < missing % parts), _MOST_PER_PASSAGE)
            passage = self._source.outline.around(target.start, target.end, 0)
            retry, tried = self._visits[target], self._tried.get(target, ())
            self._visits[target] += 1
            self._budget -= max(count, _PER_PASSAGE)
            if note := language_note(passage.line.text, self._settings):
                self.notes[note] = None
            else:
                counts[kind] += count
                yield Task(
                    self._source, kind, target, passage, count=count, retry=retry, tried=tried, aim=self._aim
                )


def stretches_of(outline: Outline) -> list[Stretch]:
    """The document's statements as passages. A full one, in words that recur elsewhere, scores highest."""
    sentences = _runs(outline)
    runs = [[outline.text[each.start : each.end] for each in run] for run in sentences]
    words = [roots(" ".join(run)) for run in runs]
    spread = Counter(word for own in words for word in own)
    stretches = []
    for spans, run, own in zip(sentences, runs, words, strict=True):
        if len(" ".join(run).split()) >= _LEAST_WORDS:
            fullness = min(sum(map(len, run)) / _ENOUGH_CHARS, 1)
            centrality = sum(min(spread[word] - 1, 3) for word in own) / max(3 * len(own), 1)
            target = Target(spans[0].start, spans[-1].end, fullness * (1 + centrality) / 2)
            stretches.append(Stretch(target, sum(bool(cue_of(each)) for each in run) / len(run)))
    return stretches


def _runs(outline: Outline) -> list[list[Sentence]]:
    asides = outline.asides
    runs: list[list[Sentence]] = []
    for sentence in (each for each in outline.sentences if 0 in asides[each.start : each.end]):
        if runs and _goes_on(runs[-1], sentence):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    merged: list[list[Sentence]] = []
    for run in runs:
        # A paragraph's last sentence or two make no sense alone.
        if (
            merged
            and run[0].paragraph == merged[-1][-1].paragraph
            and run[-1].end - merged[-1][-1].end < _SHORT_CHARS
        ):
            merged[-1] += run
        else:
            merged.append(run)
    return merged


def _goes_on(run: Sequence[Sentence], sentence: Sentence) -> bool:
    first, last = run[0], run[-1]
    if sentence.section != last.section or sentence.end - first.start > PASSAGE_CHARS:
        return False
    is_near = sentence.start - last.end < _SHORT_CHARS
    return sentence.paragraph == last.paragraph or (is_near and last.end - first.start < _ENOUGH_CHARS)
