"""Items that someone else wrote, by hand or with any model, each with the sentences that bear on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from ..ask.records import Item, Source, Task, Verdict
from ..checks.drafts import unnumbered
from ..checks.score import grounding
from ..errors import QGenError
from ..kinds.catalog import KINDS, kind_of
from ..protocols import Target
from ..question import Rejection
from ..text.grounds import grounds_of
from ..text.locate import find_within
from ..text.passages import Span

_SHAPE = '{"text": "...", "answer": "...", "choices": ["..."]}'


def item_of(
    source: Source,
    draft: Mapping[str, Any],
    restore: Callable[[str], str] = str,
    grounds: Sequence[Span] = (),
) -> Verdict:
    """`restore` puts the names back. The `grounds` are searched for, unless they are given."""
    text, answer, explanation = (
        restore(_text(draft, draft.get(name))) for name in ("text", "answer", "explanation")
    )
    choices, also_right = (tuple(map(restore, _texts(draft, name))) for name in ("choices", "also_right"))
    if not isinstance(meta := draft.get("meta") or {}, Mapping):
        raise QGenError(f"A draft's meta must be a dict, not {meta!r:.80}.")
    text, lang = unnumbered(text), source.outline.lang
    kind = KINDS[kind_of(text, answer, choices, draft.get("kind"), lang)]
    if kind.name == "true_false":
        text, answer, choices = lang.true_or_false.sub("", text), lang.truth_of(answer) or answer.lower(), ()
        if answer not in ("true", "false"):
            return Rejection(text, "key_not_an_option", f"the answer {answer!r} is neither true nor false")
    key = "" if kind.name == "true_false" else answer
    if not (grounds := grounds or grounds_of(source.outline, text, key)):
        return Rejection(text, "unsupported", "the text does not speak of it", answer or None, choices)
    passage = source.outline.of_sentences(grounds)
    task = Task(source, kind, Target(passage.start, passage.end, 1.0), passage)
    item = Item(task, text, answer or None, evidence=tuple(grounds), choices=choices, also_right=also_right)
    score = grounding(f"{text} {key}", passage.line.text, lang)  # until a model has verified it
    span = find_within(source.outline.text, grounds, key)
    return replace(item, answer_span=span, score=score, explanation=explanation or None, meta=dict(meta))


def _texts(draft: Mapping[str, Any], name: str) -> list[str]:
    if not isinstance(values := draft.get(name) or (), list | tuple):
        raise QGenError(f"A draft must be a string, or like {_SHAPE}, not {draft!r:.80}.")
    return [_text(draft, value) for value in values]


def _text(draft: Mapping[str, Any], value: Any) -> str:
    if not isinstance(value, str | Real | None) or not isinstance(draft.get("text"), str):
        raise QGenError(f"A draft must be a string, or like {_SHAPE}, not {draft!r:.80}.")
    return "" if value is None else " ".join(str(value).split())
