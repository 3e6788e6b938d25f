"""The chat model's first draft of each query, with its reference answer and evidence."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice

import regex

from ..lang.base import LanguageRules
from ..models.chat import Reply
from ..question import Rejection
from ..writers.replies import Written, items_in, whole_lines
from .bm25 import stems
from .brief import Brief
from .excerpts import Excerpt, Line
from .mix import UNANSWERABLE
from .prompter import Fields, Prompter
from .queries import Assignment, Fact, Outcome, Query
from .rules import plain

_MOST_LINES = 3  # of evidence for one sentence
_LABEL = regex.compile(
    r"(?i)^\s*(?:(?:[-*>]|#+|\d[.)]) )?(?:\**(?:q|query|question|keywords|complaint)\**:\**)?"
)
_POINTER = regex.compile(r",? as (?:shown|\w+ed) (?:in (?:the \w+|line \d+)|above|below)(?: \w+)?(?=\.?$)")
# Left to itself, a small model asks what the passage does answer.
_GAPS = (
    "Ask whether some further thing can be done.",
    "Ask for an amount that is not given.",
    "Ask for a limit that is not given.",
    "Ask when something came about.",
    "Ask how fast or how costly something is.",
)


def draft(prompter: Prompter, brief: Brief, assignments: Sequence[Assignment]) -> list[Outcome]:
    """A multi-hop query starts as a question on each passage: a small model mixes up two in one prompt."""
    requests = [(*request, "") for each in assignments for request in requests_of(each, brief)]
    replies = iter(prompter.ask(requests))
    return [_outcome(each, list(islice(replies, len(each.excerpts))), prompter.lang) for each in assignments]


def requests_of(assignment: Assignment, brief: Brief) -> Iterator[tuple[str, Fields]]:
    audience = f"The person: {brief.audience}" if brief.audience else ""
    for excerpt in assignment.excerpts:
        if assignment.style == UNANSWERABLE:
            gap = random.Random(excerpt.titled).choice(_GAPS)
            yield UNANSWERABLE, {"passage": excerpt.titled, "notes": f"{gap} {audience}".strip()}
        else:
            notes = f"{_aim(assignment)} {audience}".strip()
            yield "draft", {"passage": excerpt.numbered, "topic": excerpt.topic or "none", "notes": notes}


def _aim(assignment: Assignment) -> str:
    line = f"line {assignment.cue}" if assignment.cue else ""
    if assignment.style == "how_to":
        return 'Ask "How do I ...?"' + f" about {line}." * bool(line)
    if assignment.style == "symptom":
        place = line or "the passage"
        return f'Ask "Why ...?" about what goes wrong in {place}. Answer with the cause and the cure.'
    return f"Ask about {line}." if line else ""


def query_in(reply: Reply) -> str:
    """Of a reply that should be one line, and may have a greeting or a label before it."""
    lines = (plain(_LABEL.sub("", line)) for line in whole_lines(reply).splitlines())
    return next((line for line in lines if line and not line.endswith(":")), "")


def _outcome(assignment: Assignment, replies: Sequence[Reply], lang: LanguageRules) -> Outcome:
    home, facts = assignment.excerpts[0].place, []
    if assignment.style == UNANSWERABLE and (question := query_in(replies[0])):
        return Query(UNANSWERABLE, question, question, home, language=lang.code)
    for excerpt, reply in zip(assignment.excerpts, replies, strict=True):
        if not (written := next((each for each in items_in(reply) if plain(each.answer)), None)):
            cause = (
                "was cut off" if reply.is_cut else "holds no query and answer" if reply.text else "is empty"
            )
            return Rejection(reply.text[:200], "no_draft", f"the model's reply {cause}")
        facts.append(_fact(written, excerpt, lang))
    question = " ".join(each.question for each in facts)
    return Query(assignment.style, question, question, home, tuple(facts), language=lang.code)


def _fact(written: Written, excerpt: Excerpt, lang: LanguageRules) -> Fact:
    text, numbers = _POINTER.sub("", plain(written.answer)), regex.findall(r"\d+", written.evidence)
    named = [line for number, line in enumerate(excerpt.lines, 1) if str(number) in numbers]
    sentence = text if text.endswith((".", "!", "。")) else f"{text}."
    return Fact(plain(written.question), sentence, excerpt.place, _evidence(text, excerpt, named, lang))


def _evidence(answer: str, excerpt: Excerpt, named: Sequence[Line], lang: LanguageRules) -> tuple[Line, ...]:
    """The fewest lines that have the answer's words. A model's own numbers are often off, and break ties."""
    missing = set(stems(answer, lang))
    lines: list[Line] = []
    while len(lines) < _MOST_LINES:
        best = max(
            excerpt.lines, key=lambda line: (len(missing.intersection(stems(line.text, lang))), line in named)
        )
        found = missing.intersection(stems(best.text, lang)) - set(
            stems(excerpt.topic, lang) if lines else ()
        )
        if lines and len(found) < (1 if best in named else 2):
            break
        lines.append(best)
        missing -= found
    return tuple(sorted(lines))
