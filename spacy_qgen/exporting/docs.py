"""`export` and `render`: the output formats for processed Docs."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path

import numpy
from spacy.tokens import Doc

from ..errors import QGenError
from ..extensions import get_questions, get_report, stored
from ..question import Report
from ..reading.document import Id, Result

Docs = Doc | Iterable[Doc | tuple[Doc, Id]]


def export(
    docs: Docs,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    title: str | None = None,
    version: str | None = None,
    category: str | None = None,
) -> None:
    """Write the questions of a Doc, or of several, in a format that is named or follows the path's ending.

    A Doc's id is its place, from 0, unless it comes in a (doc, id) pair. `title` heads a sheet, a key, a page
    or a Canvas quiz, `version` is A or B of a sheet or key, and `category` is that of Moodle's bank.
    """
    from .formats import choose_format  # here, since every `spacy.load` imports this module
    from .output import claim
    from .paper import Paper

    paper = Paper(title, version, category)
    chosen, results = choose_format(format, Path(path)), _results(docs)
    with claim(fspath(path), chosen.files) as output:
        chosen.save(results, output, paper)


def render(docs: Docs) -> str:
    """The HTML page of a Doc's questions, or of several Docs'. A notebook shows it inline."""
    from .html import page_of

    return page_of(_results(docs))


def _results(docs: Docs) -> list[Result]:
    results = []
    for place, each in enumerate(
        docs if isinstance(docs, Iterable) and not isinstance(docs, Doc) else [docs]
    ):
        doc, name = each if isinstance(each, tuple) and len(each) == 2 else (each, place)
        name = name.item() if isinstance(name, numpy.number) else name  # as a data frame's ids are
        if not isinstance(doc, Doc) or not isinstance(name, Id):
            raise QGenError(f"Expected a Doc, or a Doc with a string or number as its id, not {each!r:.60}.")
        questions = get_questions(doc)
        # Questions that the user has assigned come with no report.
        report = get_report(doc) if stored(doc, "qgen_report") else Report(len(questions), len(questions))
        results.append(Result(name, questions, report, text=doc.text))
    return results
