"""Notes for Anki's text import."""

import csv
import hashlib
import html
from collections.abc import Iterable
from typing import TextIO

from ..reading.document import Result
from .quiz import Item, items_of
from .quiz_language import in_language

_HEADERS = "#separator:Tab\n#html:true\n#notetype:Basic\n#tags column:3\n#guid column:4\n"


def write_anki(results: Iterable[Result], out: TextIO) -> None:
    out.write(_HEADERS)
    # All quoted, since a line that starts with # would be dropped.
    writer = csv.writer(out, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(map(_note, items_of(results)))


def _note(item: Item) -> list[str]:
    front = (f"{item.task} " if item.form == "true_false" else "") + _html(item.stem)
    if item.form == "choice":
        front += "<ol type=a>" + "".join(f"<li>{_html(text)}</li>" for text, _ in item.options) + "</ol>"
    why = f"{_html(item.explanation)}<br>" if item.explanation else ""
    back = f"<b>{_html(item.shown_answer)}</b><br>{why}<small>{_html(item.quotation)}</small>"
    # Without it, Anki knows a note by its front, and one document's question would overwrite another's.
    guid = hashlib.sha256(repr((str(item.result.id), item.stem, item.answer)).encode()).hexdigest()[:20]
    return [in_language(front, item.lang), in_language(back, item.lang), f"qgen::{item.question.kind}", guid]


def _html(text: str) -> str:
    """Anki would also obey "[sound:a.mp3]" and "[latex]"."""
    return html.escape(text, quote=False).replace("[", "&#91;")
