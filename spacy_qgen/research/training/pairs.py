"""A passage with its question, and the JSONL files that hold such pairs."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ...errors import QGenError
from ...question import Entity
from ...reading.rows import Row, from_row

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
    free_answer: str | None = None  # where the answer is no span of `text`
    wrong_answers: tuple[str, ...] = ()

    @property
    def answer_text(self) -> str | None:
        return self.text[slice(*self.answer)] if self.answer else self.free_answer

    @property
    def answers(self) -> list[dict[str, Any]]:
        """As `doc._.qgen_answers` takes them."""
        start = {"start": self.answer[0]} if self.answer else {}
        return [{"text": self.answer_text, **start}] if self.answer_text else []

    def to_dict(self) -> dict[str, Any]:
        """A row that `qgen generate` reads too."""
        return {
            "format": FORMAT,
            "id": self.id,
            "text": self.text,
            "question": self.question,
            "answers": self.answers,
            **({"wrong_answers": list(self.wrong_answers)} if self.wrong_answers else {}),
            "entities": [[each.start, each.end, each.label] for each in self.entities],
            "question_entities": [[each.start, each.end, each.label] for each in self.question_entities],
        }

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Pair":
        text, question = row["text"], row["question"]
        spans = ((a["start"], a["start"] + len(a["text"])) for a in row["answers"] if "start" in a)
        free = _free_answer(row["answers"])
        entities = _entities(text, row["entities"]), _entities(question, row["question_entities"])
        return cls(
            row["id"], text, question, next(spans, None), *entities, free, tuple(row.get("wrong_answers", ()))
        )


class Dropped(NamedTuple):
    """An item that gives no pair. The reason is counted in the report, and `where` is its example."""

    reason: str
    where: str


Items = Iterator[Pair | Dropped]


def _entities(text: str, spans: Iterable[tuple[int, int, str]]) -> tuple[Entity, ...]:
    return tuple(Entity(text[start:end], label, start, end) for start, end, label in spans)


def _free_answer(answers: Any) -> str | None:
    """As `Pair.to_dict` writes one."""
    match answers:
        case [{"text": str(text), **rest}] if not rest:
            return text.strip() or None
    return None


def pair_of(row: Row) -> Pair:
    """The pair in a row of a user's file, with the first answer that the text has, or else the first."""
    fields = row.fields
    text = next((fields[name] for name in PASSAGE_COLUMNS if name in fields), None)
    answers = fields.get("answers", fields.get("answer"))  # an odd "answer" is an error here, not ignored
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
    span = next(spans, None)
    if "format" in fields and (
        kept := _free_answer(answers)
    ):  # a prepared "Yes" is not the "yes" in its text
        return Pair(str(document.id), document.text, question, None, (), (), kept, _wrong_answers(row))
    free = None if span else next(filter(None, (answer["text"].strip() for answer in document.answers)), None)
    return Pair(str(document.id), document.text, question, span, (), (), free, _wrong_answers(row))


def _wrong_answers(row: Row) -> tuple[str, ...]:
    given = row.fields.get("wrong_answers") or []
    texts = given if isinstance(given, list) else [given]
    if not all(
        isinstance(text, str | int | float) and not regex.search(r"\p{Cs}", str(text)) for text in texts
    ):
        raise QGenError(row.error(f'"wrong_answers" must be a list of strings, not {given!r:.40}.'))
    return tuple(map(str, texts))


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
