"""The component that asks the questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..ask.search import Search
from ..ask.settings import Settings
from ..delex.placeholders import Mention
from ..delex.strategies import get_strategy, mentions_of
from ..errors import QGenError
from ..extensions import get_answers, set_questions, set_report, store, stored
from ..limits import check_length
from ..protocols import Scorer
from ..text.passages import entities_of
from .assembly import plan_for, run, source_of
from .positions import check_order
from .saving import load_parts, save_parts

_MAX_BATCH = 32  # spaCy's own batch sizes would hold back the first result for minutes


class QuestionGenerator(Pipe):
    """Not a TrainablePipe, so that training another pipe neither resets nor updates it."""

    def __init__(self, nlp: Language, name: str, settings: Settings, scorer: Scorer | None = None) -> None:
        self.name = name
        self.scorer = scorer
        self.settings = settings
        self._nlp = nlp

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
        for docs in minibatch(stream, min(batch_size, _MAX_BATCH)):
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
        parts = {"generator": self.settings.generator, "reader": self.settings.reader}
        if not self.settings.uses_reader:
            del parts["reader"]
        save_parts(Path(path), parts)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "QuestionGenerator":
        load_parts(Path(path), {"generator": self.settings.generator, "reader": self.settings.reader})
        return self

    def _annotate(self, docs: Sequence[Doc], on_questions: Callable[[int], object] | None) -> None:
        check_order(self._nlp)
        for doc in docs:
            check_length(doc[:].end_char)
        searches = {}
        for doc in docs:
            source = source_of(doc, self.mentions(doc), self.settings)
            searches[source] = Search(source, plan_for(source, get_answers(doc), self.settings))
        run(searches, self.settings, on_questions)
        for doc, search in zip(docs, searches.values(), strict=True):
            questions, report = search.result()
            set_questions(doc, questions)
            set_report(doc, report)
            store(doc, "relexed", [])  # whatever qgen_relex had added is gone now

    def mentions(self, doc: Doc) -> list[Mention]:
        """What to mask: as `qgen_delex` was told to, or else as the generator was trained."""
        trained, delex = self.settings.trained_strategy, stored(doc, "delex")
        if not (delex and delex["explicit"]):
            return mentions_of(entities_of(doc), get_strategy(trained or "none"))
        if trained not in (None, delex["strategy"]):
            raise QGenError(
                f"qgen_delex has the strategy {delex['strategy']!r}, but the generator was trained with "
                f"{trained!r}. Leave the strategy unset, or make them the same."
            )
        return [Mention(*mention) for mention in delex["mentions"]]


def component_of(nlp: Language) -> QuestionGenerator:
    return next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, QuestionGenerator))
