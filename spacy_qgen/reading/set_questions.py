"""One question of a set, as we, a person or a model wrote it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import fields
from typing import Any, TypeVar

import regex

from ..errors import QGenError
from ..question import Question
from ..text.cleaning import denoise
from ..text.edits import Edited
from .rows import check_whole

T = TypeVar("T")
FIELDS = {each.name for each in fields(Question)}
ALIASES = {"question": "text", "options": "choices"}
_KINDS = {  # as the review page calls them
    "short_answer": "short", "multiple_choice": "choice", "fill_in_the_blank": "cloze",
    "true_or_false": "true_false", "why_or_how": "deep",
}  # fmt: skip
_SHAPE = '{"text": "...", "answer": "..."}'


def each_question(questions: Any, read: Callable[[Any], T]) -> Iterator[T]:
    """An error names the question's place in its row."""
    if not isinstance(questions, list):
        raise QGenError(f'The row needs "questions", as a list such as [{_SHAPE}].')
    for number, question in enumerate(questions, 1):
        try:
            yield read(question)
        except QGenError as error:
            raise QGenError(f"Question {number}: " * (len(questions) > 1) + str(error)) from None


def fields_of(given: Any, kinds: Collection[str] | None, spell: Callable[[str], str]) -> dict[str, Any]:
    """Those fields of a `Question` that it gives. Without `kinds`, any kind will do."""
    if not isinstance(given := {"text": given} if isinstance(given, str) else given, dict):
        raise QGenError(f"Expected a question such as {_SHAPE}, not {given!r:.40}.")
    named = {name.strip().lower(): value for name, value in given.items() if value is not None}
    named = {new: named[old] for old, new in ALIASES.items() if old in named} | named
    own = {name: value for name, value in named.items() if name in FIELDS}
    for name in own.keys() & {"text", "answer", "kind", "id", "explanation"}:
        own[name] = spell(_text(name, own[name]))
    for name in own.keys() & {"choices", "also_right"}:
        if not isinstance(own[name], list):
            raise QGenError(f'"{name}" must be a list of strings, not {own[name]!r:.40}.')
        own[name] = ["" if each is None else spell(_text(name, each)) for each in own[name]]
    options = own.get("choices", [])  # with the empty ones, which have their letters too
    own |= {name: list(filter(None, own[name])) for name in own.keys() & {"choices", "also_right"}}
    own = {name: value for name, value in own.items() if value not in ("", [])}
    if "text" not in own:
        raise QGenError('The question is missing: give it as "text", or in CSV as "question".')
    if not isinstance(own.get("meta", {}), dict):
        raise QGenError(f'"meta" must be an object, not {own["meta"]!r:.40}.')
    if "kind" in own and kinds is not None:
        name = regex.sub(r"\W+", "_", kind := own["kind"].lower())
        own["kind"] = _KINDS.get(name, name)
        if own["kind"] not in kinds:
            raise QGenError(f"Unknown kind {kind!r:.40}: choose from {', '.join(kinds)}, or leave it out.")
    if "answer" in own and ("choices" in own or own.get("kind", "true_false") == "true_false"):
        own["answer"] = _key(own["answer"], options)
    return own


def as_in_text(text: str) -> str:
    """Spelled as the clean text is."""
    return " ".join(Edited(text, denoise(text)).text.split())


def _text(name: str, value: Any) -> str:
    """A year or a truth value may come without quotes."""
    if not isinstance(value, str | int | float):
        raise QGenError(f'"{name}" must hold text, not {value!r:.40}.')
    check_whole(text := str(value))
    return text


def _key(answer: str, choices: Sequence[str]) -> str:
    """People also key an option by its letter, and a spreadsheet writes TRUE."""
    if answer in choices:
        return answer
    meanings = {"true": "true", "false": "false"}
    if not any(len(each) == 1 for each in choices if each.isalpha()):  # among letters, a letter is no label
        meanings |= {chr(ord("a") + place): each for place, each in enumerate(choices) if each}
    return (meanings | {each.casefold(): each for each in choices}).get(answer.casefold(), answer)
