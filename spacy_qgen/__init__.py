"""spacy-qgen turns text into questions people can trust. docs/reference/api.md lists the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import extensions as extensions
from .errors import QGenError
from .pipeline.load import check, load
from .protocols import Draft, Reading, Request, Target

if TYPE_CHECKING:
    from .ask.records import Item, Task
    from .exporting.docs import export, render
    from .pipeline.reading import read
    from .question import Coverage, Entity, Evidence, Question, Rejection, Report
    from .retrieval.api import make_testset
    from .retrieval.query_set import QuerySet
    from .sets.opening import read_set
    from .sets.question_set import QuestionSet

__version__ = "0.2.0"
__all__ = [
    "Coverage",
    "Draft",
    "Entity",
    "Evidence",
    "Item",
    "QGenError",
    "QuerySet",
    "Question",
    "QuestionSet",
    "Reading",
    "Rejection",
    "Report",
    "Request",
    "Target",
    "Task",
    "check",
    "export",
    "load",
    "make_testset",
    "read",
    "read_set",
    "render",
]
_LATER = {
    **dict.fromkeys(("export", "render"), ".exporting.docs"),
    **dict.fromkeys(("Coverage", "Entity", "Evidence", "Question", "Rejection", "Report"), ".question"),
    **dict.fromkeys(("Item", "Task"), ".ask.records"),
    "read": ".pipeline.reading",
    "make_testset": ".retrieval.api",
    "QuerySet": ".retrieval.query_set",
    "read_set": ".sets.opening",
    "QuestionSet": ".sets.question_set",
}


def __getattr__(name: str) -> Any:
    """Every `spacy.load` imports this package, so the formats and records wait until they are used."""
    if name == "question":
        return import_module(".question", __name__)
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LATER[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
