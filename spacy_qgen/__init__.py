"""spacy-qgen turns text into questions people can trust. docs/api.md lists the public names."""

from . import extensions as extensions
from .errors import QGenError
from .formats.docs import export, render
from .pipeline.load import load
from .protocols import Draft, Reading, Request, Target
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
