"""The component that asks the questions."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..ask.settings import Settings
from ..delex.placeholders import Mention
from ..delex.strategies import get_strategy, is_masking, mentions_of
from ..errors import QGenError
from ..extensions import get_answers, set_questions, set_report, store, stored
from ..limits import check_length
from ..models.conversation import Conversation, Usage
from ..models.endpoint import Endpoint
from ..models.function import UNNAMED
from ..models.hub import logger
from ..protocols import Scorer
from ..question import Question
from ..reading.document import page_at
from ..text.passages import entities_of
from .assembly import run, searches_for, source_of
from .positions import check_order
from .saving import is_named_by_caller, load_parts, save_parts

_MAX_BATCH = 32  # spaCy's own batch sizes would hold back the first result for minutes


class QuestionGenerator(Pipe):
    """Not a TrainablePipe, so that training another pipe neither resets nor updates it."""

    def __init__(self, nlp: Language, name: str, settings: Settings, scorer: Scorer | None = None) -> None:
        self.name = name
        self.scorer = scorer
        self.settings = settings
        self._nlp = nlp

    @property
    def conversation(self) -> Conversation | None:
        """The chat writer's."""
        return getattr(self.settings.writer, "conversation", None)

    @property
    def usage(self) -> Usage:
        """The prompts and tokens that went to a chat model so far."""
        return self.conversation.usage if self.conversation else Usage()

    def trust_endpoint(self, is_trusted: bool) -> None:
        """The environment's key goes only to an endpoint that the caller named. Any other is announced."""
        if self.conversation and isinstance(self.conversation.model, Endpoint):
            self.conversation.model.is_trusted = is_trusted

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc], None)
        return doc

    def pipe(
        self,
        stream: Iterable[Doc],
        *,
        batch_size: int = _MAX_BATCH,
        on_questions: Callable[[int], object] | None = None,
    ) -> Iterator[Doc]:
        size = sys.maxsize if self.settings.total else min(batch_size, _MAX_BATCH)
        for docs in minibatch(stream, size):
            try:
                self._annotate(docs, on_questions)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, nlp=self._nlp, rare_words=self.settings.rare_words, **kwargs)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self.conversation and UNNAMED in str(self._config()["model"]):
            raise QGenError(
                "A pipeline cannot be saved with a bare function as its model. Register the function under "
                'a name, and give model={"@misc": name}.'
            )
        parts = self._parts()
        if not self.settings.uses_reader:
            del parts["reader"]
        save_parts(Path(path), parts)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "QuestionGenerator":
        if self.conversation:
            own, saved = self._config(), Path(path).parent / "config.cfg"
            self.trust_endpoint(is_named_by_caller("endpoint", own["endpoint"], saved, self.name))
            if (file := own["transcript"]) and not is_named_by_caller("transcript", file, saved, self.name):
                logger.warning(f"This saved pipeline writes your text to {file}")
        load_parts(Path(path), self._parts())
        return self

    def _config(self) -> dict[str, Any]:
        return self._nlp.config.interpolate()["components"][self.name]

    def _parts(self) -> dict[str, object]:
        settings = self.settings
        return {"generator": settings.generator, "reader": settings.reader, "writer": settings.writer}

    def _annotate(self, docs: Sequence[Doc], on_questions: Callable[[int], object] | None) -> None:
        check_order(self._nlp)
        for doc in docs:
            check_length(doc[:].end_char)
        ranker = self.settings.target_ranker
        answers = {source_of(doc, self.mentions(doc), ranker): get_answers(doc) for doc in docs}
        searches = searches_for(answers, self.settings)
        run(searches, self.settings, on_questions)
        for doc, search in zip(docs, searches.values(), strict=True):
            questions, report = search.result()
            set_questions(doc, [_with_page(each, stored(doc, "pages")) for each in questions])
            set_report(doc, report)
            store(doc, "relexed", [])  # whatever qgen_relex had added is gone now

    def mentions(self, doc: Doc) -> list[Mention]:
        """What to mask: as `qgen` or `qgen_delex` was told to, or else as the generator was trained."""
        own, trained, delex = self.settings.strategy, self.settings.trained_strategy, stored(doc, "delex")
        if own is None and delex and delex["explicit"]:
            owner, name = "qgen_delex", delex["strategy"]
            mentions = [Mention(*mention) for mention in delex["mentions"]]
        else:
            strategy = own or get_strategy(trained or "none")
            owner, name, mentions = self.name, strategy.name, mentions_of(entities_of(doc), strategy)
        if trained not in (None, name):
            raise QGenError(
                f"{owner} has the strategy {name!r}, but the generator was trained with "
                f"{trained!r}. Leave the strategy unset, or make them the same."
            )
        if self.conversation and is_masking(name) and not doc.has_annotation("ENT_IOB"):
            raise QGenError(
                f"The strategy {name!r} hides the names that NER finds: add an NER component first."
            )
        return mentions


def _with_page(question: Question, pages: Sequence[Sequence[int]] | None) -> Question:
    """That of its answer, or else of its evidence, where the document has pages."""
    if not pages:
        return question
    start = question.evidence[0].start if question.answer_start is None else question.answer_start
    return replace(question, meta={**question.meta, "page": page_at(pages, start)})


def component_of(nlp: Language) -> QuestionGenerator:
    return next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, QuestionGenerator))
