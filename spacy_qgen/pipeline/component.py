"""The component that asks the questions."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..ask.records import Source
from ..ask.settings import Settings
from ..delex.placeholders import Mention
from ..errors import QGenError
from ..extensions import answers_to_ask, set_questions, set_report, store
from ..limits import check_length
from ..models.conversation import Conversation, Usage
from ..models.endpoint import Endpoint
from ..protocols import Scorer
from ..text.passages import Outline
from .assembly import run, searches_for, source_of
from .hiding import hidden_names
from .languages import outline_of
from .pages import with_page
from .positions import check_order
from .saving import announce_saved, check_named, load_parts, save_parts

if TYPE_CHECKING:
    from .chat import Chat

_MAX_BATCH = 32  # spaCy's own batch sizes would hold back the first result for minutes


class QuestionGenerator(Pipe):
    """Not a TrainablePipe, so that training another pipe neither resets nor updates it."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: Settings,
        scorer: Scorer | None = None,
        chat: "Chat | None" = None,
    ) -> None:
        self.chat = chat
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
        if self.conversation:
            check_named(self._nlp, self.name)
        parts = self._parts()
        if not self.settings.uses_reader:
            del parts["reader"]
        save_parts(Path(path), parts)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "QuestionGenerator":
        if self.conversation:
            announce_saved(self._nlp, self.name, Path(path), self.conversation)
        load_parts(Path(path), self._parts())
        return self

    def _parts(self) -> dict[str, object]:
        settings = self.settings
        return {
            "generator": settings.generator,
            "untuned": getattr(settings.generator, "untuned", None),  # for distractors and deep answers
            "reader": settings.reader,
            "writer": settings.writer,
        }

    def _annotate(self, docs: Sequence[Doc], on_questions: Callable[[int], object] | None) -> None:
        check_order(self._nlp)
        for doc in docs:
            check_length(doc[:].end_char)
        answers = {self.source_of(doc): answers_to_ask(doc) for doc in docs}
        searches = searches_for(answers, self.settings)
        run(searches, self.settings, on_questions)
        for doc, search in zip(docs, searches.values(), strict=True):
            questions, report = search.result()
            set_questions(doc, [with_page(each, doc) for each in questions])
            set_report(doc, report)
            store(doc, "relexed", [])  # whatever qgen_relex had added is gone now

    def source_of(self, doc: Doc) -> Source:
        """It is in a generator's only language, if it has one. Passages in any other are passed over."""
        outline = outline_of(self._nlp, doc, self.settings.only_language or self.settings.language)
        return source_of(doc, self._mentions(doc, outline), self.settings.target_ranker, outline)

    def _mentions(self, doc: Doc, outline: Outline) -> list[Mention]:
        trained = self.settings.trained_strategy
        hidden = hidden_names(doc, outline, self.settings.strategy, bool(self.conversation), trained)
        if trained not in (None, hidden.strategy):
            owner = "qgen_delex" if hidden.is_by_delex else self.name
            raise QGenError(
                f"{owner} has the strategy {hidden.strategy!r}, but the generator was trained with "
                f"{trained!r}. Leave the strategy unset, or make them the same."
            )
        return hidden.mentions


def component_of(nlp: Language) -> QuestionGenerator:
    return next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, QuestionGenerator))
