"""The records' place on the Doc.

Only plain, versioned data goes into `doc.user_data`, so that every way to serialize a Doc keeps it.
The extensions are getters and setters over that data. Every `spacy.load` imports this module, so they import
the records only when they are used.
"""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from spacy.tokens import Doc

from .errors import QGenError

if TYPE_CHECKING:
    from .delex.view import Delex
    from .question import Question, Report
    from .text.locate import Answer

FORMAT = 2  # its questions have more fields than those of format 1, which their defaults fill
_PREFIX = "spacy_qgen."


def store(doc: Doc, key: str, value: Any) -> None:
    # The trip through JSON leaves builtin types only, which is all that msgpack takes.
    doc.user_data[_PREFIX + key] = {
        "format": FORMAT,
        "length": _length(doc),
        "value": json.loads(json.dumps(value)),
    }


def stored(doc: Doc, key: str, default: Any = None) -> Any:
    entry = doc.user_data.get(_PREFIX + key)
    if entry is None:
        return default
    if entry["format"] > FORMAT:
        raise QGenError(f"This Doc holds data in format {entry['format']}: upgrade spacy-qgen to read it.")
    # `Span.as_doc(copy_user_data=True)` brings along offsets that belong to another text.
    return entry["value"] if entry["length"] == _length(doc) else default


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def _required(doc: Doc, key: str, pipe: str) -> Any:
    value = stored(doc, key)
    if value is None:
        raise QGenError(
            f'doc._.{key} is not set. Add the component with nlp.add_pipe("{pipe}") and process the text '
            "again. A DocBin keeps it only with store_user_data=True."
        )
    return value


def get_questions(doc: Doc) -> list["Question"]:
    from .question import Question

    return [Question.from_dict(data) for data in _required(doc, "questions", "qgen")]


def set_questions(doc: Doc, questions: Iterable[Mapping[str, Any]]) -> None:
    from .question import Question

    store(doc, "questions", [Question.from_dict(question) for question in questions])


def get_report(doc: Doc) -> "Report":
    from .question import Report

    return Report.from_dict(_required(doc, "qgen_report", "qgen"))


def set_report(doc: Doc, report: Mapping[str, Any]) -> None:
    from .question import Report

    store(doc, "qgen_report", Report.from_dict(report))


def get_answers(doc: Doc) -> tuple["Answer", ...]:
    return tuple(answer.copy() for answer in stored(doc, "qgen_answers", ()))


def set_answers(doc: Doc, answers: Any) -> None:
    from .text.locate import Found, locate_all

    store(doc, "qgen_answers", located := locate_all(doc.text, answers))
    store(doc, "found", [place for place, answer in enumerate(located) if isinstance(answer, Found)])


def answers_to_ask(doc: Doc) -> list["Answer"]:
    """Each that came with no offset is `Found` again."""
    from .text.locate import Found

    found = set(stored(doc, "found", ()))
    return [cast("Answer", Found(own)) if at in found else own for at, own in enumerate(get_answers(doc))]


def get_delex(doc: Doc) -> "Delex":
    from .delex.view import Delex

    data = _required(doc, "delex", "qgen_delex")
    return Delex(doc, data["strategy"], data["mentions"])


# Functions of this module, not lambdas: `nlp.pipe(n_process=2)` may pickle them.
Doc.set_extension("questions", getter=get_questions, setter=set_questions, force=True)
Doc.set_extension("qgen_report", getter=get_report, setter=set_report, force=True)
Doc.set_extension("qgen_answers", getter=get_answers, setter=set_answers, force=True)
Doc.set_extension("qgen_drafts", default=[], force=True)
Doc.set_extension("delex", getter=get_delex, force=True)
