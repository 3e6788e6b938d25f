"""The kinds of question, and the step that completes each."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..ask.records import Item, Kind, Verdict
from ..ask.settings import Settings
from ..errors import QGenError
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..protocols import Generator, Instructable, is_deep
from . import choice, cloze, deep, true_false

KINDS = {
    kind.name: kind
    for kind in (
        Kind("short"),
        Kind("choice", suits=choice.suits, reach=0.7),
        Kind("true_false", is_quoted=True, suits=true_false.suits, reach=0.9),
        Kind("cloze", is_quoted=True, suits=cloze.suits, needs_a_model=False),
        Kind("deep", is_inferred=True),
    )
}
# The kinds take turns in this order, so that a quiz of any length has about the same shares.
MIX = ("choice", "short", "deep", "cloze", "choice", "short", "true_false", "cloze", "choice", "deep")
_COMPLETE: dict[str, Callable[[Sequence[Item], Settings], Iterable[Verdict]]] = {
    "choice": choice.complete,
    "true_false": true_false.complete,
    "deep": deep.complete,
}


def kinds_named(named: str | Sequence[str], generator: Generator | None) -> tuple[Kind, ...]:
    """From a list, or from names between commas."""
    lists = [named] if isinstance(named, str) else named
    given = tuple(dict.fromkeys(name.strip() for each in lists for name in each.split(",")))
    names = MIX if given == ("mix",) else given
    if not names or not set(names) <= KINDS.keys():
        raise QGenError(f"Unknown kind {', '.join(map(repr, names))}: choose from {', '.join(KINDS)}.")
    if generator is not None:
        _check_generator(set(names), generator)
    return tuple(KINDS[name] for name in names)


def kind_of(
    text: str, answer: str, choices: Sequence[str], named: object = None, lang: LanguageRules = ENGLISH
) -> str:
    """Of a question that someone else wrote, and may have `named` a kind."""
    if named and named not in list(KINDS):
        raise QGenError(f"Unknown kind {named!r:.40}: choose from {', '.join(KINDS)}, or leave it out.")
    is_statement = not lang.true_or_false.sub("", text).endswith("?") and "___" not in text
    if is_statement and lang.truth_of(answer) and len(choices) < 3:
        return "true_false"
    if choices and named != "true_false":
        return "choice"
    if named and named not in ("choice", "cloze"):  # those two are what their options or blank make them
        return str(named)
    return "cloze" if "___" in text else "deep" if lang.asks_why.match(text) else "short"


def complete_kinds(settings: Settings, items: Sequence[Item]) -> Iterator[Verdict]:
    """Adds distractors, swaps a fact, or writes a deep answer."""
    verdicts = {
        name: iter(complete(own, settings))
        for name, complete in _COMPLETE.items()
        if (own := [item for item in items if item.task.kind.name == name])
    }
    for item in items:
        name = item.task.kind.name
        yield next(verdicts[name]) if name in verdicts else item


def _check_generator(names: set[str], generator: Generator) -> None:
    if is_deep(generator):
        if {"short", "choice"} & names:
            raise QGenError("This generator asks only deep questions: set kind to 'deep'.")
    elif "choice" in names and not generator.takes_answer:
        raise QGenError("The kind 'choice' needs a generator that takes an answer, as the default one does.")
    elif "deep" in names and (generator.strategy or not isinstance(generator, Instructable)):
        raise QGenError(deep.NEEDS_A_MODEL)
