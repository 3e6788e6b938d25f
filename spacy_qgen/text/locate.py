"""Finding supplied answers in their text."""

import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypedDict

import regex
from spacy.tokens import Span

from ..errors import QGenError

_PLAIN = str.maketrans("‘’“”−–", "''\"\"--")


class Answer(TypedDict):
    """A supplied answer. The offsets are None where the text does not have it."""

    text: str
    start: int | None
    end: int | None


def locate_all(text: str, answers: Any) -> list[Answer]:
    if answers is None:
        return []
    if isinstance(answers, str | Span | Mapping) or not isinstance(answers, Iterable):
        answers = [answers]
    return [_locate(text, answer) for answer in answers]


def _locate(text: str, answer: Any) -> Answer:
    start: Any = None
    if isinstance(answer, Span):
        answer, start = answer.text, answer.start_char
    elif isinstance(answer, Mapping) and "text" in answer:
        answer, start = answer["text"], answer.get("start", answer.get("answer_start"))
    if isinstance(answer, bool) or not isinstance(answer, str | Real):
        raise QGenError(f'An answer must be a string, a Span or {{"text", "start"}}, not {answer!r:.80}.')
    answer = str(answer)
    if start is None:
        span = find(text, answer)
    elif isinstance(start, Integral) and int(start) >= 0 and text.startswith(answer, int(start)):
        start = int(start)  # not NumPy's, which JSON cannot write
        span = (
            (start + len(answer) - len(answer.lstrip()), start + len(answer.rstrip()))
            if answer.strip()
            else None
        )
    else:
        raise QGenError(
            f"The answer {answer!r:.80} is not at offset {start!r}: correct its start, or leave it out."
        )
    if span is None:
        return Answer(text=answer, start=None, end=None)
    return Answer(text=text[slice(*span)], start=span[0], end=span[1])


def find(text: str, answer: str) -> tuple[int, int] | None:
    """The first place where the answer stands as whole words, in its own case if there is one."""
    answer = answer.strip().translate(_PLAIN)
    if not answer:
        return None
    forms = {unicodedata.normalize("NFC", answer), unicodedata.normalize("NFD", answer), answer}
    body = "|".join(r"\s+".join(map(regex.escape, form.split())) for form in sorted(forms))
    body = body.replace(regex.escape("-"), r"-\s*")  # a line may wrap at a hyphen
    # "12" is not in "112", "3.12" or "12,000".
    before = r"(?<!\w|\d[.,](?=\d))" if answer[0].isalnum() else ""
    after = r"(?!\w|(?<=\d)[.,]\d)" if answer[-1].isalnum() else ""
    pattern, text = f"{before}(?:{body}){after}", text.translate(_PLAIN)
    match = regex.search(pattern, text) or regex.search(pattern, text, regex.IGNORECASE | regex.FULLCASE)
    return match.span() if match else None
