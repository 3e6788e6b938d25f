"""`spacy_qgen.read`: files as Docs, ready for the pipeline."""

import os
from collections import Counter
from collections.abc import Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import QGenError
from ..extensions import set_answers, store
from ..models.hub import logger
from ..reading.clean import CleanText
from ..reading.document import Id
from ..reading.finding import find_files
from ..reading.left_out import count_left_out, left_out_lines
from ..reading.sources import read_documents
from .pieces import tokenized


def read(
    path: str | os.PathLike[str],
    nlp: Language,
    format: str | None = None,
    markdown: bool = False,
    pages: str | None = None,
) -> Iterator[tuple[Doc, Id]]:
    """Each document of a file or folder, with its id, as `qgen generate` reads it.

    `format` overrides the files' endings, and `markdown` says that the text of rows is Markdown. `pages`,
    such as "3-7", keeps only those pages or slides. A document that cannot be read is an error, raised before
    any is yielded.
    """
    files, skipped = find_files([os.fspath(path)])
    for line in skipped:
        logger.warning(line)
    left_out: Counter[str] = Counter()
    with read_documents(files, format, markdown, pages) as documents:
        if error := next((document.error for document in documents if document.error), None):
            raise QGenError(error)
        for document in documents:
            doc = doc_of(nlp, clean := CleanText(document))
            left_out += count_left_out(clean, doc)
            yield doc, document.id
    for line in left_out_lines(left_out):
        logger.warning(line)


def doc_of(nlp: Language, clean: CleanText) -> Doc:
    doc = tokenized(nlp, clean.text)
    set_answers(doc, list(clean.answers()))
    if pages := clean.pages():
        store(doc, "pages", pages)
    if terms := clean.terms():
        store(doc, "bold", terms)
    return doc
