"""The page that a question is on."""

from dataclasses import replace

from spacy.tokens import Doc

from ..extensions import stored
from ..question import Question
from ..reading.document import page_at


def with_page(question: Question, doc: Doc) -> Question:
    """That of its answer, or else of its evidence, where the document has pages."""
    if not (pages := stored(doc, "pages")):
        return question
    start = question.evidence[0].start if question.answer_start is None else question.answer_start
    return replace(question, meta={**question.meta, "page": page_at(pages, start)})
