"""Running documents through a pipeline, with a progress bar."""

from collections import deque
from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..formats.clean import CleanText
from ..formats.document import Document, Result
from ..pipeline.component import component_of
from ..pipeline.pieces import pipe_in_pieces
from ..question import Report

_BAR_DELAY = 3  # seconds: short work needs no bar


def run(nlp: Language, documents: Sequence[Document], is_for_people: bool = False) -> Iterator[Result]:
    """A result for each document, in order. For people, it has the clean text in place of the user's."""
    qgen = component_of(nlp)
    good = [document for document in documents if not document.error]
    total = sum(len(document.answers) * qgen.settings.per_answer or qgen.settings.n for document in good)
    in_flight: deque[CleanText] = deque()
    tokens = 0

    def docs() -> Iterator[Doc]:
        for document in good:
            in_flight.append(clean := CleanText(document))
            doc = nlp.tokenizer(clean.text)
            doc._.qgen_answers = list(clean.answers())
            yield doc

    def on_tokens(count: int) -> None:
        nonlocal tokens
        tokens += count
        bar.set_postfix_str(f"{tokens:,} tokens read", refresh=False)
        bar.update(0)

    with tqdm(total=total, unit="question", delay=_BAR_DELAY, disable=None, leave=False, miniters=0) as bar:
        done = pipe_in_pieces(nlp, docs(), on_tokens, component_cfg={qgen.name: {"on_questions": bar.update}})
        for document in documents:
            if document.error:
                result = Result(
                    document.id, [], Report(0, 0, "The document could not be read."), document.error
                )
            else:
                doc, clean = next(done), in_flight.popleft()
                questions, text = list(map(clean.with_page, doc._.questions)), clean.text
                if not is_for_people:
                    questions, text = list(map(clean.in_source, questions)), document.text
                result = Result(document.id, questions, doc._.qgen_report, None, text, document.is_extracted)
            bar.clear()  # the result may be printed on the bar's terminal
            yield result
