"""The writer around a Generator, which is given an answer and drafts several questions for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..ask.records import Item, Task, Verdict
from ..checks.score import likelihood_of, promise
from ..delex.masking import Masking
from ..delex.placeholders import Mention
from ..protocols import Draft, DraftRanker, Generator, Request, instructable
from ..question import Rejection
from ..text.passages import PROMPT_CHARS, Passage
from ..text.windows import window_of

DRAFTS = 5
_FEW_DRAFTS = 2


def masking_of(task: Task, shown: Passage, generator: Generator, free_answer: str | None) -> Masking:
    labels = {entity.start: entity.label for entity in shown.entities}
    masked = [
        (Mention(*shown.on_line(each.start, each.end), each.tag), labels.get(each.start, ""))
        for each in task.source.masked
        if shown.shows(each.start, each.end)
    ]
    return Masking(shown.line.text, masked, generator, free_answer)


class Exchange:
    """One task's request to a generator, and the way back for its drafts."""

    def __init__(self, task: Task, shown: Passage, generator: Generator, seed: int, drafts: int = 0) -> None:
        """`shown` is the part of the task's passage that the generator gets."""
        # A question whose answer is still to be inferred is drafted for its target's sentence.
        is_cued = task.kind.is_inferred and task.answer is None
        span = (task.target.start, task.target.end) if is_cued else task.answer_span
        free = " ".join(task.answer.split()) if task.answer and task.is_free else None
        line, answer = shown.line.text, span and shown.on_line(*span)
        sentence = task.source.outline.line(*span) if span else line
        drafts = drafts or max(DRAFTS, 2 * task.count + 2)
        self.unmasked = Request(line, answer, drafts, task.opening, seed, free, task.retry, sentence)
        self._lang = task.lang
        self._masking = masking_of(task, shown, generator, free)

    @property
    def request(self) -> Request:
        edited, answer, free = self._masking.edited, self.unmasked.answer, self._masking.free_answer
        answer = answer and edited.forward(*answer)
        return replace(self.unmasked, passage=edited.text, answer=answer, free_answer=free, sentence="")

    def restore(self, drafts: Sequence[Draft]) -> list[Draft]:
        restore = cache(self._masking.restore)  # a request's drafts share their triples
        return [
            Draft(
                self._lang.finish(restore(draft.text)),
                draft.score,
                tuple((restore(head), relation, restore(tail)) for head, relation, tail in draft.triples),
            )
            for draft in drafts
        ]


@dataclass(frozen=True)
class Seq2SeqWriter:
    generator: Generator
    ranker: DraftRanker
    device: str
    seed: int
    is_thrifty: bool = False  # it spends little on an answer that is easily exchanged for another

    def write(self, tasks: Sequence[Task]) -> list[list[Verdict]]:
        exchanges = list(map(self._exchange, tasks))
        drafts = self.generator.generate([each.request for each in exchanges], self.device)
        return [
            self._items(task, exchange.unmasked, exchange.restore(own))
            for task, exchange, own in zip(tasks, exchanges, drafts, strict=True)
        ]

    def _exchange(self, task: Task) -> Exchange:
        outline, span = task.source.outline, task.answer_span
        # A table has few answers to spare, and most drafts on a cell fit another row as well.
        is_spare = not (task.is_supplied or task.kind.suits or outline.layout.cells(task.target.start))
        if self.is_thrifty and span and is_spare:
            return Exchange(task, window_of(outline, span), self.generator, self.seed, _FEW_DRAFTS)
        return Exchange(task, self._shown(task), self.generator, self.seed)

    def _shown(self, task: Task) -> Passage:
        """The reader still gets the whole passage, in which another answer may be as good."""
        if not task.answer_span or task.kind.is_inferred or not instructable(self.generator):
            return task.passage
        outline, size = task.source.outline, min(PROMPT_CHARS, len(task.passage.source))
        return outline.structured(outline.around(*task.answer_span, size), task.target.start)

    def _items(self, task: Task, request: Request, drafts: Sequence[Draft]) -> list[Verdict]:
        if not drafts:
            return [
                Rejection("", "no_draft", "the generator wrote nothing, as for a passage too long for it")
            ]
        ranked = zip(self.ranker(drafts, request), drafts, strict=True)
        items: dict[str, Verdict] = {}
        for _, draft in sorted(
            ranked, key=lambda pair: (bool(task.lang.outside_reference(pair[1].text)), -pair[0])
        ):
            if draft.text not in items and draft.text not in task.tried:
                score = promise(
                    draft.text, likelihood_of(draft), request.sentence, request.passage, task.lang
                )
                meta = {"triples": draft.triples} if draft.triples else {}
                signals = {"likelihood": likelihood_of(draft)}
                items[draft.text] = Item(
                    task, draft.text, task.answer, task.answer_span, score=score, meta=meta, signals=signals
                )
        return list(items.values())
