"""The records that users get back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NoReturn, Self

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


class _Record(dict[str, Any]):
    """A frozen dataclass that is also the read-only dict of its fields.

    `Doc.to_json(underscore=["questions"])` accepts only values that `json` can write as they are.
    """

    def __post_init__(self: Any) -> None:
        dict.update(self, {each.name: getattr(self, each.name) for each in fields(self)})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.values())

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is frozen: use dataclasses.replace")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


@dataclass(frozen=True)
class Entity(_Record):
    """A name or number, and where it stands in the text."""

    text: str
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Evidence(_Record):
    """A sentence that supports a key. `document` is set where it stands in another than the question's."""

    start: int
    end: int
    document: str | None = None


@dataclass(frozen=True)
class Question(_Record):
    """One checked question. Offsets count characters of the whole document."""

    text: str
    kind: str = "short"
    answer: str | None = None
    answer_start: int | None = None
    answer_end: int | None = None
    answer_index: int | None = None
    context_start: int = 0
    context_end: int = 0
    score: float = 0.0
    entities: tuple[Entity, ...] = ()
    choices: tuple[str, ...] = ()
    meta: dict[str, Any] = field(default_factory=dict, hash=False)
    id: str | None = None
    evidence: tuple[Evidence, ...] = ()
    explanation: str | None = None
    also_right: tuple[str, ...] = ()

    def evidence_spans(self, doc: "Doc") -> list["Span"]:
        """The evidence that stands in the question's own document."""
        local = (each for each in self.evidence if each.document is None)
        spans = (doc.char_span(each.start, each.end, alignment_mode="expand") for each in local)
        return [span for span in spans if span is not None]

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        nested = {
            "entities": tuple(Entity(**entity) for entity in data.get("entities", ())),
            "choices": tuple(data.get("choices", ())),
            "meta": dict(data.get("meta", {})),
            "evidence": tuple(Evidence(**each) for each in data.get("evidence", ())),
            "also_right": tuple(data.get("also_right", ())),
        }
        return cls(**{**data, **nested})


def question_id(text: str, passage: str) -> str:
    """For a new question. A rerun gives the same one, and an edit of the question leaves it as it is."""
    return "q" + blake2b(repr((text, passage)).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Rejection(_Record):
    """A draft that was dropped. `reason` is a stable code, and `detail` is for people."""

    draft: str
    reason: str
    detail: str = ""
    # The rest of the draft, so that a person can take it back.
    answer: str | None = field(default=None, compare=False)
    choices: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Coverage(_Record):
    """A main idea of the document, and the ids of the questions on it."""

    idea: str
    source: str  # "topic", "objective", "term" or "heading"
    questions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report(_Record):
    """What was asked for and what came of it. `reason` is set when fewer questions came back."""

    requested: int
    returned: int
    reason: str | None = None
    rejected: tuple[Rejection, ...] = ()
    coverage: tuple[Coverage, ...] = ()

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        drafts = ({**each, "choices": tuple(each.get("choices", ()))} for each in data.get("rejected", ()))
        rejected = tuple(Rejection(**each) for each in drafts)
        ideas = ({**each, "questions": tuple(each["questions"])} for each in data.get("coverage", ()))
        return cls(**{**data, "rejected": rejected, "coverage": tuple(Coverage(**each) for each in ideas)})
