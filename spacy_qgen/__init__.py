"""spacy-qgen turns text into questions people can trust. docs/api.md lists the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import extensions as extensions
from .errors import QGenError
from .pipeline.load import load
from .protocols import Draft, Reading, Request, Target

if TYPE_CHECKING:
    from .exporting.docs import export, render
    from .question import Entity, Question, Rejection, Report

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
_LATER = {
    **dict.fromkeys(("export", "render"), ".exporting.docs"),
    **dict.fromkeys(("Entity", "Question", "Rejection", "Report"), ".question"),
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
