"""`qgen`: the component that asks the questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from ..asking.job import Job
from ..asking.loop import ask
from ..asking.passages import entities_of
from ..asking.settings import Settings
from ..delex.strategies import get_strategy, mentions_of
from ..delex.table import Mention
from ..errors import QGenError
from ..extensions import get_answers, set_questions, set_report, store, stored
from ..protocols import DraftRanker, Generator, Reader, TargetRanker
from ..runtime.checkpoints import GENERATOR
from ..runtime.process import check_device
from .order import check_order
from .registry import make_seq2seq
from .saving import load_parts, save_parts
from .witness import names_in

KINDS = ("short",)
_MAX_BATCH = 32  # spaCy's own batch sizes would hold back the first result for minutes


@Language.factory(
    "qgen",
    assigns=["doc._.questions", "doc._.qgen_report"],
    default_config={
        "n": 5,
        "kind": "short",
        "per_answer": 1,
        "verify": True,
        "model": GENERATOR,
        "template": None,
        "device": "auto",
        "seed": 0,
        "reader": {"@misc": "spacy-qgen.ExtractiveReader.v1"},
        "target_ranker": {"@misc": "spacy-qgen.TargetRanker.v1"},
        "draft_ranker": {"@misc": "spacy-qgen.DraftRanker.v1"},
    },
)
def make_qgen(
    nlp: Language,
    name: str,
    n: int,
    kind: str | list[str],
    per_answer: int,
    verify: bool,
    model: str | Generator,
    template: str | None,
    device: str,
    seed: int,
    reader: Reader,
    target_ranker: TargetRanker,
    draft_ranker: DraftRanker,
) -> "QuestionGenerator":
    for setting, value in (("n", n), ("per_answer", per_answer)):
        if value < 1:
            raise QGenError(f"{setting} must be 1 or more, not {value}.")
    kinds = [kind] if isinstance(kind, str) else kind
    if not kinds or not set(kinds) <= set(KINDS):
        raise QGenError(f"Unknown kind {kind!r}: choose from {', '.join(KINDS)}.")
    check_device(device)
    if template is not None and not isinstance(model, str):
        raise QGenError("template goes with a model's name or folder. A generator's block takes its own.")
    generator = make_seq2seq(model, template) if isinstance(model, str) else model
    witness = partial(names_in, nlp)
    settings = Settings(
        generator, reader, target_ranker, draft_ranker, witness, n, per_answer, verify, device, seed
    )
    return QuestionGenerator(nlp, name, settings)


class QuestionGenerator(Pipe):
    """Not a TrainablePipe, so that training another pipe neither resets nor updates it."""

    def __init__(self, nlp: Language, name: str, settings: Settings) -> None:
        self.name = name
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

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        parts = {"generator": self.settings.generator, "reader": self.settings.reader}
        if not (self.settings.verify and self.settings.generator.takes_answer):
            del parts["reader"]
        save_parts(Path(path), parts)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "QuestionGenerator":
        load_parts(Path(path), {"generator": self.settings.generator, "reader": self.settings.reader})
        return self

    def _annotate(self, docs: Sequence[Doc], on_questions: Callable[[int], object] | None) -> None:
        check_order(self._nlp)
        jobs = [Job(doc, get_answers(doc), self._mentions(doc), self.settings) for doc in docs]
        ask(jobs, self.settings, on_questions)
        for doc, job in zip(docs, jobs, strict=True):
            questions, report = job.result()
            set_questions(doc, questions)
            set_report(doc, report)
            store(doc, "relexed", [])  # whatever qgen_relex had added is gone now

    def _mentions(self, doc: Doc) -> list[Mention]:
        """What to mask: as `qgen_delex` was told to, or else as the generator was trained."""
        trained, delex = self.settings.generator.strategy, stored(doc, "delex")
        if not (delex and delex["explicit"]):
            return mentions_of(entities_of(doc), get_strategy(trained or "none"))
        if trained not in (None, delex["strategy"]):
            raise QGenError(
                f"qgen_delex has the strategy {delex['strategy']!r}, but the generator was trained with "
                f"{trained!r}. Leave the strategy unset, or make them the same."
            )
        return [Mention(*mention) for mention in delex["mentions"]]
