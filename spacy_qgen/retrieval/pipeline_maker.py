"""Queries from another writer than the chat writer, which is faster and keeps the chunk's words."""

from collections.abc import Sequence
from dataclasses import replace

from ..corpus.worker import results_of
from ..models.conversation import Usage
from ..question import Question, Rejection
from ..reading.document import Document
from .bm25 import word_overlap
from .brief import Brief
from .collection import Collection
from .excerpts import Line
from .neighbours import with_copies
from .queries import Assignment, Fact, Outcome, Query


class PipelineMaker:
    """The questions of another writer, as `generate` checks them. Their evidence is the reference."""

    usage = Usage()

    def __init__(self, corpus: Collection, brief: Brief) -> None:
        self._corpus = corpus
        self._nlp = replace(brief.order, settings={**brief.order.settings, "n": 1}).load()

    def write(self, assignments: Sequence[Assignment]) -> list[Outcome]:
        results = results_of(
            self._nlp, [Document("", " ".join(line.text for line in _shown(each))) for each in assignments]
        )
        none = Rejection("", "no_draft", "the writer found nothing to ask")
        return [
            self._query(each, result.questions[0])
            if result.questions
            else next(iter(result.report.rejected), none)
            for each, result in zip(assignments, results, strict=True)
        ]

    def label(self, queries: Sequence[Query]) -> list[Query]:
        return [with_copies(self._corpus, each) for each in queries]

    def _query(self, assignment: Assignment, question: Question) -> Query:
        place, lines, end = assignment.excerpts[0].place, [], 0
        spans = [(each.start, each.end) for each in question.evidence] or [
            (question.context_start, question.context_end)
        ]
        for line in _shown(assignment):
            start, end = end, end + len(line.text) + 1
            if any(a < end and start < b for a, b in spans):
                lines.append(line)
        fact = Fact(question.text, " ".join(line.text for line in lines), place, tuple(lines))
        lang = self._corpus.lang(place)
        overlap = word_overlap(question.text, self._corpus.chunks[place].titled, lang)
        return Query(
            "question",
            question.text,
            question.text,
            place,
            (fact,),
            question.score,
            overlap,
            language=lang.code,
        )


def _shown(assignment: Assignment) -> list[Line]:
    lines = assignment.excerpts[0].lines
    return [lines[assignment.cue - 1]] if assignment.cue else [each for each in lines if not each.is_code]
