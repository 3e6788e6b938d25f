"""spacy-qgen turns text into questions people can trust. docs/api.md lists the public names."""

from typing import TYPE_CHECKING, Any

from . import extensions as extensions
from .errors import QGenError
from .pipeline.load import load
from .protocols import Draft, Reading, Request, Target
from .question import Entity, Question, Rejection, Report

if TYPE_CHECKING:
    from .formats.docs import export, render

__all__ = [
    "Draft",
    "Entity",
    "QGenError",
    "Question",
    "Reading",
    "Rejection",
    "Report",
    "Request",
    "Target",
    "export",
    "load",
    "render",
]


def __getattr__(name: str) -> Any:
    """Every `spacy.load` imports this package, so the formats wait until they are used."""
    if name not in ("export", "render"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .formats import docs

    return getattr(docs, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
