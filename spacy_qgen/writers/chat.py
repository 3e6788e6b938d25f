"""The writer that has a chat model pick what to ask, and write question, answer and evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import regex

from ..ask.records import Item, Task, Verdict
from ..delex.names import Mask
from ..lang.en import ENGLISH
from ..lang.en.asides import SEE_EXHIBIT
from ..models.chat import Prompt, Reply
from ..models.conversation import Conversation
from ..models.script import Script
from ..question import Rejection
from ..text.locate import find
from ..text.passages import Span
from ..text.tokens import without_stop
from .replies import Written, items_in, likelihood
from .request import language_request

FIELDS = ("passage", "headings", "count", "notes", "answer", "style")
_SPARE = 1  # reading a passage costs more than a spare question on it
_ITEM_TOKENS, _OTHER_TOKENS = 90, 140  # in English, and in any other language
_UNSCORED = 0.5
_STYLES = {
    "why": "that ask why or how",
    "compare": "that ask how two things differ",
    "apply": "that apply the passage to a new case",
}
_NUMBERS = regex.compile(r"(?i)(?:[\d\W]|sentences?|and)+")


class ChatWriter:
    batch_size = 12

    def __init__(self, conversation: Conversation, scripts: Mapping[str, Script], level: str | None) -> None:
        self.conversation = conversation
        self._scripts = scripts
        self._level = f"Write for pupils at this level: {level}." if level else ""

    def write(self, tasks: Sequence[Task]) -> list[Sequence[Verdict]]:
        masks = [task.mask() for task in tasks]
        replies = self.conversation.reply(list(map(self._prompt, tasks, masks)))
        return list(map(_items, tasks, masks, replies))

    def _prompt(self, task: Task, mask: Mask) -> Prompt:
        outline = task.source.outline
        headings = " > ".join(mask.hide(outline.text[slice(*span)]) for span in task.headings)
        lines = [mask.hide(_line(task, span)) for span in _sentences(task)]
        answer = mask.hide(task.whole_answer or "")
        language = language_request(self.conversation.model.name, task.lang, "every question and answer")
        notes = filter(None, (_focus(task, mask), self._level, *_notes(task, mask), language))
        count = task.count + _SPARE * (not task.answer)
        name = "answer" if task.answer else "deep" if task.kind.is_inferred else "short"
        return self._scripts.get(f"{name}.{task.lang.code}", self._scripts[name]).prompt(
            count * (_OTHER_TOKENS if language else _ITEM_TOKENS) * (1 + task.kind.is_inferred),
            passage="\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1)),
            headings=headings or "none",
            count=f"{count} question{'s' * (count > 1)}",
            notes=" ".join(notes),
            answer=answer,
            style=_STYLES[task.style or "why"],
        )


def _sentences(task: Task) -> list[Span]:
    spans, headings = task.sentences, task.headings
    return [span for span in spans if not any(a <= span[0] < b for a, b in headings)] or spans


def _line(task: Task, span: Span) -> str:
    """The lines are not indented, so an item comes after those that it stands under."""
    outline = task.source.outline
    parents = [each for each in outline.leads(span[0]) if outline.layout.item(each[0])]
    parts = [outline.line(*each) for each in (*parents, span)]
    return SEE_EXHIBIT.sub("", ": ".join([*(each.rstrip(":.") for each in parts[:-1]), parts[-1]]))


def _focus(task: Task, mask: Mask) -> str:
    if not (task.idea and (name := mask.hide(task.focus).rstrip("."))):
        return ""
    if task.idea.source == "objective":
        return f"Test this objective: {name}."
    return f'Ask about "{name}".'


def _notes(task: Task, mask: Mask) -> Iterator[str]:
    if task.answer_span and (own := task.source.outline.spans(*task.answer_span)[0]) in _sentences(task):
        yield f"The answer is in sentence {_sentences(task).index(own) + 1}."
    if task.cue in _sentences(task):
        yield f"Start from sentence {_sentences(task).index(task.cue) + 1}."
    if task.answer and task.kind.is_inferred:
        yield "Ask why or how, where the answer allows it."
    if task.kind.name == "choice" and not task.answer:
        yield "Keep each answer under eight words."
    elif task.lang is not ENGLISH and not (task.answer or task.kind.is_inferred):
        yield "Keep each answer short."
    if task.secrets:
        yield f"Do not mention: {'; '.join(map(mask.hide, task.secrets))}."
    if task.tried:
        yield f"Ask none of these again: {' '.join(map(mask.hide, dict.fromkeys(task.tried)))}"
    if mask.note:
        yield mask.note


def _items(task: Task, mask: Mask, reply: Reply) -> Sequence[Verdict]:
    items = [
        _item(task, Written(*map(mask.restore, written)), likelihood(reply, written.question) or _UNSCORED)
        for written in items_in(reply)
    ]
    items.sort(key=lambda item: (item.misses_term, -item.score))
    cause = "was cut off" if reply.is_cut else "holds no question" if reply.text else "is empty"
    return items or [Rejection(mask.restore(reply.text)[:200], "no_draft", f"the model's reply {cause}")]


def _item(task: Task, written: Written, score: float) -> Item:
    question = task.lang.finish(task.lang.cites_the_text.sub("", written.question))
    item = Item(task, question, task.answer, task.answer_span, score=score, signals={"likelihood": score})
    if task.answer:
        return item
    answer, evidence = without_stop(written.answer) or None, tuple(_cited(task, written.evidence))
    return replace(item, answer=answer, evidence=evidence, explanation=written.explanation or None)


def _cited(task: Task, evidence: str) -> list[Span]:
    if _NUMBERS.fullmatch(evidence):
        numbers = regex.findall(r"\d+", evidence)
        return [span for number, span in enumerate(_sentences(task), 1) if str(number) in numbers]
    quoted = find(task.passage.source, evidence.strip('"“”. '))
    return [(task.passage.start + quoted[0], task.passage.start + quoted[1])] if quoted else []
