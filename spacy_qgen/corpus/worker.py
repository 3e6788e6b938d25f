"""From a batch of documents to their results, the same on any engine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from spacy.language import Language

from ..ask.settings import Settings
from ..errors import QGenError, first_line
from ..models.conversation import Usage
from ..pipeline.component import QuestionGenerator
from ..pipeline.pieces import pipe_in_pieces
from ..pipeline.reading import doc_of
from ..question import Report
from ..reading.clean import CleanText
from ..reading.document import Document, Result
from ..reading.left_out import count_left_out
from ..reading.sets import SetRow
from .order import Order

OnCount = Callable[[int], object]
BATCH_SIZE = 32
_BATCH_CHARS = 200_000
_MAX_STRINGS = 500_000  # about 150 MB
PLAIN_DOCUMENT = Document("A plain sentence", "The lighthouse of Alexandria was finished in 280 BC.")


def batches(documents: Iterable[Document], size: int, chars: int = _BATCH_CHARS) -> Iterator[list[Document]]:
    """In order. A batch ends early once it has `chars` of text."""
    batch: list[Document] = []
    length = 0
    for document in documents:
        batch.append(document)
        length += len(document.text)
        if len(batch) == size or length >= chars:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


class Done(NamedTuple):
    """What came of a batch, and what it cost."""

    results: list[Result]
    usage: Usage


class Worker:
    def __init__(self, order: Order) -> None:
        self._order = order
        self.nlp = order.load()
        self.usage = Usage()  # of all its batches, and of one that failed
        self._known = len(self.nlp.vocab.strings)

    def __call__(
        self,
        documents: Sequence[Document],
        on_questions: OnCount | None = None,
        on_tokens: OnCount | None = None,
    ) -> Done:
        # spaCy keeps every word that it has seen, and not every component works in a memory zone.
        if len(self.nlp.vocab.strings) - self._known > _MAX_STRINGS:
            self.nlp = self._order.load()
        before = _part_of(self.nlp).usage
        try:
            results = self._results(documents, on_questions, on_tokens)
        finally:
            used = _part_of(self.nlp).usage.plus(before, -1)
            self.usage = self.usage.plus(used)
        return Done(results, used)

    def _results(
        self, documents: Sequence[Document], on_questions: OnCount | None, on_tokens: OnCount | None
    ) -> list[Result]:
        try:
            return results_of(self.nlp, documents, self._order.is_for_people, on_questions, on_tokens)
        except (QGenError, OSError):
            raise
        except Exception as fault:
            if (settings := settings_of(self.nlp)) and settings.total:  # alone, each would get a whole quiz
                raise QGenError(f"The pipeline failed: {first_line(fault)}") from fault
            # A document that breaks the pipeline would otherwise stop the run there, each time it resumes.
            results = list(map(self._alone, documents))
            if all(result.error for result in results) and (error := self._alone(PLAIN_DOCUMENT).error):
                raise QGenError(f"The fault is not in the input. {error}") from None
            return results

    def _alone(self, document: Document) -> Result:
        try:
            return results_of(self.nlp, [document], self._order.is_for_people)[0]
        except (QGenError, OSError):
            raise
        except Exception as error:
            if isinstance(error, MemoryError) or "out of memory" in str(error):
                raise QGenError(f"{document.id}: there is not enough memory for it.") from error
            return _failed(document, f"{document.id}: the pipeline failed on it: {first_line(error)}")


def results_of(
    nlp: Language,
    documents: Sequence[Document],
    is_for_people: bool = False,
    on_questions: OnCount | None = None,
    on_tokens: OnCount | None = None,
) -> list[Result]:
    readable = [document for document in documents if not document.error]
    cleans = list(map(CleanText, readable))
    docs = [doc_of(nlp, clean) for clean in cleans]
    for doc, document in zip(docs, readable, strict=True):
        if isinstance(document, SetRow):
            doc._.qgen_drafts = list(document.questions)
    config = {_part_of(nlp).name: {"on_questions": on_questions}}
    piped = pipe_in_pieces(nlp, docs, on_tokens, component_cfg=config, batch_size=max(len(docs), 1))
    done = iter(list(zip(piped, cleans, strict=True)))
    results = []
    for document in documents:
        if document.error:
            results.append(_failed(document, document.error))
            continue
        doc, clean = next(done)
        left_out = dict(count_left_out(clean, doc))
        result = Result(document.id, doc._.questions, doc._.qgen_report, None, clean.text, left_out)
        results.append(result if is_for_people else in_source(nlp, result, document, clean))
    return results


def in_source(nlp: Language, result: Result, document: Document, clean: CleanText) -> Result:
    """From the result for people to the one for programs, which has the user's own text."""
    has_plain_keys = not ((settings := settings_of(nlp)) and settings.generator)
    questions = [clean.in_source(each, has_plain_keys) for each in result.questions]
    return replace(result, questions=questions, text=document.text, extra=document.layout())


def settings_of(nlp: Language) -> Settings | None:
    """Those of `qgen`, which a pipeline that only checks does not have."""
    return part.settings if isinstance(part := _part_of(nlp), QuestionGenerator) else None


def _part_of(nlp: Language) -> Any:
    """The component that does the work: `qgen`, or else the `qgen_relex` at the end."""
    parts = [part for _, part in nlp.pipeline]
    return next((part for part in parts if isinstance(part, QuestionGenerator)), parts[-1])


def _failed(document: Document, error: str) -> Result:
    return Result(document.id, [], Report(0, 0, "The document could not be read."), error)
