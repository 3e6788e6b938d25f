"""Telling our earlier outputs from the user's documents, where they share a folder."""

import hashlib
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import regex

MAKER = "spacy-qgen"  # as a page or a Word document names it
_FORMAT = 1
_RECORD = ".qgen-outputs"
# How the outputs start that no document could be taken for. They need no record to be passed over.
_STARTS = regex.compile(
    rb"""<!DOCTYPE html>\n.*\n<head>\n.*\n.*content="default-src 'none'; style-src .*\n.*\n"""
    rb'(?:<title>Questions|<meta name="generator" content="spacy-qgen">)'
    rb"|(?:\xef\xbb\xbf)?id,document,kind,question,answer,choice_1,"
    rb'|\{"id": .*, "questions": \[(?:\{"text": .*, "answer_index": |\], "report": \{"requested": )'
    rb'|\{"user_input": .*"synthesizer_name": "spacy_qgen_'
    rb"|#separator:Tab\n#html:true\n#notetype:Basic\n#tags column:3\n#guid column:4\n"
    rb"|.+\n  1\. .+\n     (?:a\. .+\n(?:     [b-z]\. .+\n)+     )?Answer: "
    rb"|.+\n  Rejected: .*\n     Why: "
    rb'|\{"format": 1, "model": .*, "messages": '  # a transcript
)
_START_BYTES = 4096
_SET_NAME = regex.compile(r"\.quiz(?:-\d+)?\.jsonl$")


def set_names(folder: Path, name: str) -> Iterator[Path]:
    """Those that the question set of a quiz may have, without end."""
    yield folder / f"{name}.quiz.jsonl"
    yield from (folder / f"{name}.quiz-{number}.jsonl" for number in count(2))


def is_earlier_output(file: Path) -> bool:
    """A record of the file decides: an output that was edited is the user's, unless it is a quiz's set."""
    try:
        if has_record(file) and not _SET_NAME.search(file.name):
            return is_recorded(file)
        with file.open("rb") as stream:
            start = stream.read(_START_BYTES)
        if file.suffix.lower() == ".docx":
            return _is_our_word(file)
        return bool(_STARTS.match(start) or (_SET_NAME.search(file.name) and b'"questions"' in start))
    except OSError:  # its reader will name the cause
        return False


def _is_our_word(file: Path) -> bool:
    """Word puts the user's name in place of ours when it saves the file."""
    try:
        with ZipFile(file) as package, package.open("docProps/core.xml") as properties:
            return f"lastModifiedBy>{MAKER}<".encode() in properties.read(_START_BYTES)
    except Exception:  # a damaged archive fails in many ways, and its reader will name the cause
        return False


def is_recorded(file: Path) -> bool:
    """Whether we wrote it, byte for byte as it is now."""
    return _line(file.resolve(), file) in _record(file)


def has_record(file: Path) -> bool:
    """Whether we ever wrote a file of its name there."""
    return f'"name": {json.dumps(file.resolve().name)}'.encode() in _record(file)


def record(file: Path, content: Path) -> None:
    """Before `content` takes the file's place. Lines are only added, so a kill leaves either one known."""
    if (line := _line(file.resolve(), content)) not in _record(file):
        with file.resolve().with_name(_RECORD).open("ab", buffering=0) as out:
            out.write(line)


def _record(file: Path) -> bytes:
    path = file.resolve().with_name(_RECORD)
    return path.read_bytes() if path.is_file() else b""


def _line(file: Path, content: Path) -> bytes:
    with content.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return json.dumps({"format": _FORMAT, "name": file.name, "sha256": digest}).encode() + b"\n"
