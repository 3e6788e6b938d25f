"""A passage with its question, and the JSONL files that hold such pairs."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ..errors import QGenError
from ..formats.document import from_row
from ..formats.rows import Row
from ..question import Entity

FORMAT = 1
PASSAGE_COLUMNS = ("text", "context", "passage")


@dataclass(frozen=True)
class Pair:
    id: str
    text: str
    question: str
    answer: tuple[int, int] | None = None  # in `text`
    entities: tuple[Entity, ...] = ()
    question_entities: tuple[Entity, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """A row that `qgen generate` reads too."""
        spans = [self.answer] if self.answer else []
        return {
            "format": FORMAT,
            "id": self.id,
            "text": self.text,
            "question": self.question,
            "answers": [{"text": self.text[start:end], "start": start} for start, end in spans],
            "entities": [[each.start, each.end, each.label] for each in self.entities],
            "question_entities": [[each.start, each.end, each.label] for each in self.question_entities],
        }

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Pair":
        text, question = row["text"], row["question"]
        spans = ((answer["start"], answer["start"] + len(answer["text"])) for answer in row["answers"])
        entities = _entities(text, row["entities"]), _entities(question, row["question_entities"])
        return cls(row["id"], text, question, next(spans, None), *entities)


class Dropped(NamedTuple):
    """An item that gives no pair. The reason is counted in the report, and `where` is its example."""

    reason: str
    where: str


def _entities(text: str, spans: Iterable[tuple[int, int, str]]) -> tuple[Entity, ...]:
    return tuple(Entity(text[start:end], label, start, end) for start, end, label in spans)


def pair_of(row: Row) -> Pair:
    """The pair in a row of a user's file. It has the first of the row's answers that stands in the text."""
    fields = row.fields
    text = next((fields[name] for name in PASSAGE_COLUMNS if name in fields), None)
    answers = _listed(fields.get("answers", fields.get("answer")))
    document = from_row(Row(row.source, row.line, {**fields, "text": text, "answers": answers}, row.problem))
    if document.error:
        raise QGenError(document.error)
    question = fields.get("question")
    if not isinstance(question, str) or regex.search(r"\p{Cs}", question):
        raise QGenError(row.error(f'"question" must be text, not {question!r:.40}.'))
    spans = (
        (answer["start"], answer["end"])
        for answer in document.answers
        if answer["start"] is not None and answer["end"] is not None
    )
    return Pair(str(document.id), document.text, question, next(spans, None))


def _listed(answers: Any) -> Any:
    """The `datasets` library exports SQuAD's answers as one object of two lists."""
    if isinstance(answers, Mapping) and isinstance(answers.get("text"), list):
        starts = answers.get("answer_start") or [None] * len(answers["text"])
        return [{"text": text, "start": start} for text, start in zip(answers["text"], starts, strict=False)]
    return answers


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(json.dumps(pair.to_dict()) + "\n" for pair in pairs)


def read_pairs(path: Path) -> Iterator[Pair]:
    """The pairs of a file that `qgen prepare` wrote."""
    if not path.is_file():
        raise QGenError(f"There is no corpus file {path}: make one with `python -m spacy qgen prepare`.")
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
                pair = Pair.from_dict(row) if row["format"] <= FORMAT else None
            except (ValueError, LookupError, TypeError) as error:
                raise QGenError(
                    f"{path}, line {number}: this is no prepared pair. "
                    "Run the file through `python -m spacy qgen prepare`."
                ) from error
            if pair is None:
                raise QGenError(f"{path} has format {row['format']}: upgrade spacy-qgen to read it.")
            yield pair
