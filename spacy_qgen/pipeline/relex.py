"""`qgen_relex`: restores and checks questions that anyone else wrote."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import QGenError
from ..extensions import get_questions, get_report, set_questions, set_report, store, stored
from ..protocols import Strategy
from .positions import check_order, factory_of
from .witness import names_in

if TYPE_CHECKING:
    from ..models.conversation import Usage
    from ..text.passages import Outline
    from .checking import Checker


@Language.factory(
    "qgen_relex",
    assigns=["doc._.questions", "doc._.qgen_report"],
    default_config={
        "verify": False,
        "min_score": 0.0,
        "model": None,
        "endpoint": None,
        "entailment": "auto",
        "device": "auto",
        "strategy": None,
        "prompts": None,
        "transcript": None,
        "language": None,
    },
)
def make_relex(
    nlp: Language,
    name: str,
    verify: bool = False,
    min_score: float = 0.0,
    model: Any = None,
    endpoint: str | None = None,
    entailment: str = "auto",
    device: str = "auto",
    strategy: str | None = None,
    prompts: str | None = None,
    transcript: str | None = None,
    language: str | None = None,
) -> "Relexicalizer":
    from ..delex.strategies import get_strategy
    from ..models.hub import GENERATOR
    from ..models.process import check_device
    from .checking import Checker
    from .languages import named_language

    named_language(nlp, language)  # an unknown one is refused now
    if not 0 <= min_score <= 1:
        raise QGenError(f"min_score must be from 0 to 1, not {min_score}.")
    chat = None
    if verify:
        from .chat import make_chat

        check_device(device)
        chat = make_chat(model or GENERATOR, endpoint, device, prompts, transcript, entailment)
    elif model or endpoint or prompts or transcript:
        raise QGenError("qgen_relex uses a model only with verify set to true.")
    checker = Checker(partial(names_in, nlp), chat, min_score, get_strategy(strategy) if strategy else None)
    return Relexicalizer(nlp, name, checker, language)


class Relexicalizer(Pipe):
    def __init__(
        self, nlp: Language, name: str, checker: "Checker | None" = None, language: str | None = None
    ) -> None:
        from .checking import Checker

        self.name = name
        self._nlp = nlp
        self._language = language
        self._checker = checker or Checker(partial(names_in, nlp))

    @property
    def usage(self) -> "Usage":
        from ..models.conversation import Usage

        return self._checker.conversation.usage if self._checker.conversation else Usage()

    def __call__(self, doc: Doc, on_questions: Callable[[int], object] | None = None) -> Doc:
        from ..question import Question, Rejection, Report

        check_order(self._nlp)
        questions = get_questions(doc) if stored(doc, "questions") else []
        before = get_report(doc) if stored(doc, "qgen_report") else Report(0, 0)
        # A rerun takes only the drafts that it has not seen.
        seen = stored(doc, "relexed", ())
        drafts = [draft for draft in _drafts(doc) if _mark(draft) not in seen]
        checker = replace(self._checker, strategy=self._checker.strategy or _strategy_of_qgen(self._nlp))
        report = on_questions or (lambda count: None)
        verdicts = checker(doc, self._outline(doc, drafts), drafts, questions, report) if drafts else []
        questions += (verdict for verdict in verdicts if isinstance(verdict, Question))
        rejected = [verdict for verdict in verdicts if isinstance(verdict, Rejection)]
        shortfall = f"{len(rejected)} of {len(drafts)} supplied drafts were rejected." if rejected else None
        reason = " ".join(filter(None, (before.reason, shortfall))) or None
        requested, every = before.requested + len(drafts), (*before.rejected, *rejected)
        set_questions(doc, questions)
        set_report(doc, Report(requested, len(questions), reason, every, before.coverage))
        store(doc, "relexed", [*seen, *map(_mark, drafts)])
        return doc

    def _outline(self, doc: Doc, drafts: list[str | Mapping[str, Any]]) -> "Outline":
        """Questions that say which language they are in go before a guess from the text."""
        from ..lang.catalog import code_of, marked_language
        from .languages import language_in, outline_of

        marks = (marked_language(each.get("meta")) for each in drafts if isinstance(each, Mapping))
        marked = next((lang.code for lang in marks if lang), None)
        return outline_of(self._nlp, doc, code_of(self._language) or language_in(self._nlp) or marked)

    def pipe(
        self,
        stream: Iterable[Doc],
        *,
        batch_size: int = 1,
        on_questions: Callable[[int], object] | None = None,
    ) -> Iterator[Doc]:
        for doc in stream:
            try:
                self(doc, on_questions)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """It has no files: its models are named in the config."""
        if self._checker.conversation:
            from .saving import check_named

            check_named(self._nlp, self.name)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Relexicalizer":
        if self._checker.conversation:
            from .saving import announce_saved

            announce_saved(self._nlp, self.name, Path(path), self._checker.conversation)
        return self


def _strategy_of_qgen(nlp: Language) -> Strategy | None:
    """What `qgen` hides from its model stays hidden from this one."""
    parts: list[Any] = [part for name, part in nlp.pipeline if factory_of(nlp, name) == "qgen"]
    return parts[0].settings.strategy if parts else None


def _drafts(doc: Doc) -> list[str | Mapping[str, Any]]:
    drafts = doc._.qgen_drafts or []
    drafts = [drafts] if isinstance(drafts, str | Mapping) else drafts
    if not isinstance(drafts, list | tuple) or not all(isinstance(draft, str | Mapping) for draft in drafts):
        raise QGenError(f"doc._.qgen_drafts must be a list of strings or dicts, not {drafts!r:.80}.")
    return list(drafts)


def _mark(draft: str | Mapping[str, Any]) -> str:
    """The same after a Doc was saved, which turns lists into tuples."""
    if isinstance(draft, str):
        return draft
    return json.dumps([draft.get(name) for name in ("text", "answer", "choices")], default=repr)
