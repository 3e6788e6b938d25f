"""The files that the page offers."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..errors import QGenError
from ..exporting.formats import FORMATS
from ..sets.question_set import QuestionSet


class Download(NamedTuple):
    group: str
    label: str
    format: str
    ending: str

    @property
    def has_versions(self) -> bool:
        return FORMATS[self.format].has_versions


DOWNLOADS = [
    Download("On paper", "Student sheet, for Word", "sheet", "-sheet.docx"),
    Download("On paper", "Student sheet, to print", "sheet", "-sheet.html"),
    Download("On paper", "Answer key, for Word", "key", "-key.docx"),
    Download("On paper", "Answer key, to print", "key", "-key.html"),
    Download("On paper", "All sheets and keys", "handouts", "-handouts.zip"),
    Download("Online", "Moodle XML", "moodle", ".xml"),
    Download("Online", "Moodle GIFT", "gift", ".gift"),
    Download("Online", "Canvas", "qti", "-canvas.zip"),
    Download("Online", "Anki", "anki", "-anki.txt"),
    Download("For yourself", "Spreadsheet", "csv", ".csv"),
    Download("For yourself", "Page with the text", "html", ".html"),
    Download("For yourself", "Plain list", "text", ".txt"),
    Download("For programs", "Question set", "jsonl", ".jsonl"),
    Download("For programs", "Parquet", "parquet", ".parquet"),
    Download("For programs", "SQuAD, quoted answers only", "squad", "-squad.json"),
    Download("For programs", "BEIR", "beir", "-beir.zip"),
    Download("For programs", "ragas", "ragas", "-ragas.jsonl"),
    Download("For programs", "Triplets, of a test set", "triplets", "-triplets.jsonl"),
]


def content_of(quiz: QuestionSet, download: Download, version: str | None, category: str | None) -> bytes:
    """A format of several files comes zipped."""
    if not quiz.questions:
        raise QGenError("The quiz has no question yet.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "quiz" + download.ending)
        quiz.export(path, download.format, version=version, category=category)
        if path.is_file() and not path.stat().st_size:
            raise QGenError("This quiz has nothing for that format.")
        return Path(shutil.make_archive(f"{path}-all", "zip", path) if path.is_dir() else path).read_bytes()
