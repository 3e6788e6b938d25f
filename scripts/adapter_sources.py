"""The passages and questions that the adapter learns from, read from a folder of public data."""

import csv
import gzip
import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.fit_signals import labelled
from benchmarks.squad import read_paragraphs
from spacy_qgen.text.compare import content_words
from spacy_qgen.text.locate import find

WRITTEN = Path("assets/written_questions.jsonl.gz")
JUDGED = Path("assets/judged_questions.jsonl.gz")
MENDED = Path("assets/mended_questions.jsonl.gz")
_SQUAD = ("squad/du-test-v1.1.json.gz", "train-v1.1.json")  # the first is a part of the second
_STORIES = "fairytaleqa/data-by-train-split"


class Entry(NamedTuple):
    question: str
    start: int  # of the answer in its passage
    end: int
    label: str = "accept"


Asked = tuple[str, list[Entry]]  # a passage, and the questions on it


def digest(passage: str) -> str:
    return hashlib.sha256(passage.encode()).hexdigest()[:10]


def written(data: Path) -> Iterator[Asked]:
    """Model-written questions."""
    for text, row in _rows_on_passages(WRITTEN, data):
        yield text, [Entry(*each[:3]) for each in row["questions"]]


def plain(data: Path) -> Iterator[Asked]:
    """Model-written questions that keep their sentence's words in order."""
    return _labelled(JUDGED, "questions", data)


def drafts(data: Path) -> Iterator[Asked]:
    """The first stage's drafts on the same sentences."""
    return _labelled(JUDGED, "drafts", data)


def second_drafts(data: Path) -> Iterator[Asked]:
    """The second stage's drafts, on other passages."""
    return _labelled(MENDED, "drafts", data)


def mended(data: Path) -> Iterator[Asked]:
    """Those drafts as a large model mended them."""
    return _labelled(MENDED, "questions", data)


def _labelled(file: Path, part: str, data: Path) -> Iterator[Asked]:
    for text, row in _rows_on_passages(file, data):
        yield text, [Entry(*each) for each in row[part]]


def _rows_on_passages(file: Path, data: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """A row names a public passage, or holds its own."""
    public = [text for source in (squad, stories) for text, _ in source(data)] + list(_textbook(data))
    known = {digest(text): text for text in public}
    missing: Counter[str] = Counter()
    for row in map(json.loads, gzip.decompress(file.read_bytes()).splitlines()):
        if text := row.get("text") or known.get(row["passage"]):
            yield text, row
        else:
            missing[row["source"]] += 1
    for source, count in missing.items():
        print(f"Left out {count} passages of the source {source}, which {data} lacks.", file=sys.stderr)


def squad(data: Path) -> Iterator[Asked]:
    for file in [data / name for name in _SQUAD if (data / name).is_file()][:1]:
        for each in read_paragraphs(file):
            text, pairs = _line(each.text), zip(each.questions, each.answers, strict=True)
            # An offset holds only where the paragraph's spacing is unchanged.
            spans = ((_line(q), a["start"], a["start"] + len(a["text"])) for q, a in pairs)
            yield text, [Entry(*span) for span in spans] if text == each.text else []


def stories(data: Path) -> Iterator[Asked]:
    for file in sorted(data.glob(f"{_STORIES}/section-stories/train/*.csv")):
        asked = _rows(data / _STORIES / "questions/train" / file.name.replace("-story.", "-questions."))
        for section in _rows(file):
            text = _line(section["text"])
            own = (row for row in asked if row["cor_section"] == section["section"])
            spans = ((_line(row["question"]), find(text, row["answer1"].rstrip(". "))) for row in own)
            yield text, [Entry(question, *span) for question, span in spans if span]


def chat_drafts(data: Path) -> Iterator[Asked]:
    """The chat writer's accepted drafts, each with the paragraph that has its answer and fits best."""
    paragraphs = {text: content_words(text) for text in _textbook(data)}
    for row in labelled("drafts.tsv"):
        if row["document"].startswith("tune/") and row["label"] == "accept":
            asked, answer = content_words(row["question"]), row["answer"].lower()
            holding = (text for text in paragraphs if answer in text.lower())
            text = max(holding, key=lambda text: len(asked & paragraphs[text]), default="")
            if span := find(text, answer):
                yield text, [Entry(row["question"], *span)]


def _textbook(data: Path) -> Iterator[str]:
    for file in sorted(data.glob("openstax/tune/*.md")):
        yield from map(_line, file.read_text(encoding="utf-8").replace("*", "").split("\n\n"))


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


def _line(text: str) -> str:
    return " ".join(text.split())
