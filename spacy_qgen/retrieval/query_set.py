"""A finished test set: a question set with a row for each chunk, from which every format is written."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TextIO

import regex

from ..errors import QGenError
from ..exporting.formats import FORMATS, Format
from ..exporting.labels import Labels
from ..exporting.output import Output
from ..lang.catalog import language_mark
from ..question import Evidence, Question, Rejection, Report, question_id
from ..reading.document import Document, Result
from ..sets.question_set import Original, QuestionSet, SetDocument
from .chunks import Chunk
from .mix import STYLES
from .queries import Assignment, Query
from .summary import Summary

_REVIEWED = regex.compile(rb'(?<!\\)"(?:review": \{"|dropped_questions": \[)')
FILES = {
    "beir": FORMATS["beir"].files,
    "ragas": ("ragas.jsonl",),
    "triplets": ("triplets.jsonl",),
    "jsonl": ("questions.jsonl",),
}


@dataclass(frozen=True)
class QuerySet:
    chunks: Sequence[Chunk]
    question_set: QuestionSet
    summary: Summary

    @property
    def queries(self) -> Sequence[Question]:
        return self.question_set.questions

    def __repr__(self) -> str:
        return str(self.summary)


def folder_format(names: str | Iterable[str] | None) -> Format:
    """The files of those formats, or of all, which are replaced together."""
    typed = (names if isinstance(names, str) else ",".join(names or ())).lower().replace(",", " ").split()
    if unknown := [name for name in typed if name not in FILES]:
        raise QGenError(
            f"A test set has no format {unknown[0]!r}: choose from {', '.join(FILES)}. "
            "qgen export writes the others from its questions.jsonl."
        )
    chosen = [name for name in FILES if name in typed or not typed]

    def write(results: Iterable[Result], *streams: TextIO) -> None:
        left = iter(streams)
        for name in chosen:
            FORMATS[name].write(results, *islice(left, len(FILES[name])))

    files = tuple(file for name in chosen for file in FILES[name])
    return Format(write, files=files, is_by_document=True, needs_text=True)


def question_set_of(
    chunks: Sequence[Chunk], queries: Iterable[Query], rejected: Iterable[tuple[Assignment, Rejection]]
) -> QuestionSet:
    own = sorted(queries, key=lambda each: each.home)
    questions = [_question(chunks, each) for each in own]
    homes = {question.id: query.home for question, query in zip(questions, own, strict=True)}
    counts, drafts = Counter(homes.values()), defaultdict(list)
    for assignment, rejection in rejected:
        if assignment.style in STYLES:  # a draft that a review takes back is one that its chunk answers
            drafts[assignment.excerpts[0].place].append(rejection)
    documents = [
        SetDocument(
            Original(Document(chunk.id, chunk.text, is_markdown=chunk.is_markdown)),
            Report(counts[place], counts[place], rejected=tuple(drafts.get(place, ()))),
            _extra(chunk),
        )
        for place, chunk in enumerate(chunks)
    ]
    return QuestionSet(documents, questions, homes)


def _extra(chunk: Chunk) -> dict[str, Any]:
    # JSON has no dates, as Parquet has, and no NaN, which pandas writes for an empty cell.
    columns = json.loads(json.dumps(dict(chunk.columns), default=str), parse_constant=lambda _: None)
    cut_from = {"document": chunk.document, "start": chunk.start, "end": chunk.start + len(chunk.text)}
    fields = {"title": chunk.title, "columns": columns, "cut_from": chunk.id != chunk.document and cut_from}
    return {name: value for name, value in fields.items() if value}


def _question(chunks: Sequence[Chunk], query: Query) -> Question:
    def ids(places: Iterable[int]) -> list[str]:
        return [str(chunks[place].id) for place in places]

    evidence = tuple(
        Evidence(line.start, line.end, None if fact.place == query.home else str(chunks[fact.place].id))
        for fact in query.facts
        for line in fact.evidence
    )
    relevant = ids([*query.sources, *query.also_relevant])
    labels = Labels(query.style, relevant, ids(query.negatives), ids(query.undecided))
    return Question(
        query.text,
        answer=query.reference or None,
        context_end=len(chunks[query.home].text),
        score=query.score,
        meta=labels._asdict() | language_mark(query.lang),
        id=question_id(query.text, str(chunks[query.home].id)),
        evidence=evidence,
    )


def check_unreviewed(output: Output) -> None:
    """A person's work on an earlier set must not be lost to a new one."""
    for file in (each for each in output.files if each.name in FILES["jsonl"] and each.is_file()):
        if not output.force and _REVIEWED.search(file.read_bytes()):
            raise QGenError(f"{file} has been reviewed. Choose another output, or add --force to replace it.")
