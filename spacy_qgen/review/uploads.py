"""From the files that the page sends to a set that has their text, and no question yet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from ..errors import QGenError
from ..question import Report
from ..reading.document import Document
from ..reading.sources import read_documents
from ..sets.question_set import Original, QuestionSet, SetDocument


def documents_of(files: Iterable[FileStorage], markdown: bool, pages: str | None) -> list[Document]:
    """One that cannot be read is an error."""
    documents = [document for file in files for document in _read(file, markdown, pages)]
    if not documents:
        raise QGenError("Choose a file, or paste some text.")
    if not any(document.text.strip() for document in documents):
        raise QGenError("There is no text to ask about.")
    return documents


def empty_set(documents: Sequence[Document]) -> QuestionSet:
    return QuestionSet([SetDocument(Original(each), Report(0, 0)) for each in documents], (), {})


def _read(file: FileStorage, markdown: bool, pages: str | None) -> Iterator[Document]:
    """Ids and messages have the file's own name, of which only the ending reaches the disk."""
    name = PureWindowsPath(file.filename or "text")  # it knows both kinds of slash
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "upload" + name.suffix * name.suffix[1:].isalnum()))
        file.save(path)
        try:
            with read_documents([path], None, markdown, pages) as documents:
                for each in documents:
                    if each.error:
                        raise QGenError(each.error)
                    yield (
                        replace(each, id=each.id.replace(path, name.name))
                        if isinstance(each.id, str)
                        else each
                    )
        except QGenError as error:
            message = str(error).replace(", or name its format with --input-format", "")  # the page has none
            raise QGenError(message.replace(path, name.name)) from None
