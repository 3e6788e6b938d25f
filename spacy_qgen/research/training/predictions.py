"""Reading test pairs, and another system's predictions for them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import regex

from ...errors import QGenError
from ...reading.decoding import read_text
from ...reading.rows import Row
from ...reading.sources import read_rows
from .pairs import PASSAGE_COLUMNS, Pair, pair_of

_COLUMNS = ("prediction", "question")


def read_test_set(path: Path) -> list[Pair]:
    """Prepared or not. A faulty row is an error, since leaving it out would change the figures."""
    pairs = []
    for row in read_rows(str(path), PASSAGE_COLUMNS):
        pairs.append(pair := pair_of(row))
        if not pair.text.strip() or not pair.question.strip():
            raise QGenError(row.error("The passage or the question is empty."))
    return pairs


def read_predictions(path: Path, pairs: Sequence[Pair], outputs: int = 1) -> list[str | None]:
    """`outputs` for each pair in turn, matched by id, or by order where the file has no ids."""
    return [text for own in _read(path, pairs) for text in padded(own, outputs)]


def padded(texts: Sequence[str], count: int) -> list[str | None]:
    """The first `count`, with None for each that is missing."""
    return [*texts, *[None] * count][:count]


def _read(path: Path, pairs: Sequence[Pair]) -> list[list[str]]:
    if path.suffix.lower() == ".txt":
        lines = read_text(str(path)).removesuffix("\n").split("\n")
        while len(lines) > len(pairs) and not lines[-1].strip():
            lines.pop()
        return _in_order(path, [[line.strip()] if line.strip() else [] for line in lines], pairs)
    rows = read_rows(str(path), _COLUMNS)
    # Where any row has "prediction", "question" is the reference, and must never stand in for it.
    column = next((c for c in ("prediction", "questions") if any(c in r.fields for r in rows)), "question")
    texts = [_predictions(row, column) for row in rows]
    if column == "question" and texts == [[pair.question.strip()] for pair in pairs]:
        raise QGenError(f'{path} holds the references themselves: name the column to score "prediction".')
    if all(row.fields.get("id") in (None, "") for row in rows):
        return _in_order(path, texts, pairs)
    ids, known = [str(row.fields.get("id")) for row in rows], Counter(pair.id for pair in pairs)
    times = Counter(ids)
    for row, identifier in zip(rows, ids, strict=True):
        if identifier not in known:
            raise QGenError(row.error(f"The test set has no pair with the id {identifier!r}."))
        if times[identifier] > 1 or known[identifier] > 1:
            raise QGenError(row.error(f"The id {identifier!r} is used more than once."))
    by_id = dict(zip(ids, texts, strict=True))
    return [by_id.get(pair.id, []) for pair in pairs]


def _predictions(row: Row, column: str) -> list[str]:
    if row.problem or (column == "question" and column not in row.fields):
        raise QGenError(row.error(row.problem or 'The row has no "prediction".'))
    given = row.fields.get(column)
    texts = [given]
    if isinstance(given, list):  # of strings, or as `qgen generate` writes them
        texts = [each.get("text", each) if isinstance(each, dict) else each for each in given]
    for text in texts:
        if text is not None and (not isinstance(text, str) or regex.search(r"\p{Cs}", text)):
            raise QGenError(row.error(f"A prediction must be text, not {text!r:.40}."))
    return [text.strip() for text in texts if text and text.strip()]


def _in_order(path: Path, texts: list[list[str]], pairs: Sequence[Pair]) -> list[list[str]]:
    if len(texts) != len(pairs):
        raise QGenError(
            f"{path} has {len(texts)} predictions for {len(pairs)} pairs: give one for each, or give ids."
        )
    return texts
