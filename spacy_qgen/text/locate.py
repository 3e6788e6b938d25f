"""Finding supplied answers in their text."""

import unicodedata
from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from numbers import Integral, Real
from typing import Any, TypedDict, cast

import regex
from spacy.tokens import Span

from ..errors import QGenError
from .tokens import UNSPACED

_PLAIN = str.maketrans("‘’“”−–", "''\"\"--")
_WORD = rf"[^\W{UNSPACED}]"  # a character that the next would make one word with
_SPACED = regex.compile(rf"(?!_){_WORD}")
_INSIDE = regex.compile(rf"(?<={_WORD}){_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d")  # a word or a number


class Answer(TypedDict):
    """A supplied answer. The offsets are None where the text does not have it."""

    text: str
    start: int | None
    end: int | None


class Found(dict[str, Any]):
    """An `Answer` that came with no offset, and stands at its first mention for want of a better one."""


def locate_all(text: str, answers: Any) -> list[Answer]:
    if isinstance(answers, Mapping) and "text" in answers:  # `datasets` has SQuAD's answers as two lists
        starts = chain(_listed(answers.get("start", answers.get("answer_start"))), repeat(None))
        pairs = zip(_listed(answers["text"]), starts, strict=False)
        answers = [{"text": each, "start": start} for each, start in pairs]
    # NaN, which differs from itself, is how pandas writes that there is no answer.
    return [_locate(text, each) for each in _listed(answers) if not isinstance(each, Real) or each == each]


def _listed(value: Any) -> Iterable[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Span | Mapping):
        return value
    return [] if value is None else [value]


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
        # A column of whole numbers with a gap in it is saved as 1867.0.
        span = find(text, answer) or (
            find(text, answer[:-2]) if regex.fullmatch(r"-?\d+\.0", answer) else None
        )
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
    located = Answer(text=text[slice(*span)], start=span[0], end=span[1])
    return cast(Answer, Found(located)) if start is None else located


def find(text: str, answer: str) -> tuple[int, int] | None:
    """The first place where the answer stands as whole words, in its own case if there is one."""
    answer = answer.strip().translate(_PLAIN)
    if not answer:
        return None
    forms = {unicodedata.normalize("NFC", answer), unicodedata.normalize("NFD", answer), answer}
    body = "|".join(r"\s+".join(map(regex.escape, form.split())) for form in sorted(forms))
    body = body.replace(regex.escape("-"), r"-\s*")  # a line may wrap at a hyphen
    # "12" is not in "112", "3.12" or "12,000".
    before = rf"(?<!{_WORD}|\d[.,](?=\d))" if _SPACED.match(answer[0]) else ""
    after = rf"(?!{_WORD}|(?<=\d)[.,]\d)" if _SPACED.match(answer[-1]) else ""
    pattern, text = f"{before}(?:{body}){after}", text.translate(_PLAIN)
    match = regex.search(pattern, text) or regex.search(pattern, text, regex.IGNORECASE | regex.FULLCASE)
    return match.span() if match else None


def find_within(text: str, spans: Iterable[tuple[int, int]], answer: str) -> tuple[int, int] | None:
    """Where the first of the spans has the answer as whole words, letter for letter."""
    for start, end in spans if answer else ():
        at = start - 1
        while (at := text.find(answer, at + 1, end)) >= 0:  # `find` would compile a pattern for each answer
            if not (_INSIDE.match(text, at) or _INSIDE.match(text, at + len(answer))):
                return at, at + len(answer)
    return None
