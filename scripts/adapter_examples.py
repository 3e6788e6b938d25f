"""Write the prompts and replies on which the small writer's adapter is trained in one of its stages."""

import argparse
import math
import os
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import regex
import spacy
import srsly

from spacy_qgen import Rejection, Request
from spacy_qgen.checks.guard import Guard
from spacy_qgen.checks.key import is_circular
from spacy_qgen.checks.wording import flaw_of
from spacy_qgen.delex.masking import Masking
from spacy_qgen.lang.en.standalone import UNNAMED, outside_reference
from spacy_qgen.models.seq2seq.templates import INSTRUCTION, fill
from spacy_qgen.models.seq2seq.tuned import GOOD, POOR, WRONG, Brief, Pair
from spacy_qgen.pipeline.registry import make_seq2seq
from spacy_qgen.text.compare import roots, seams
from spacy_qgen.text.passages import PROMPT_CHARS, Outline, Span
from spacy_qgen.text.windows import LEAD_CHARS, window_of

from . import adapter_sources as sources
from .adapter_sources import Asked
from .fetch_assets import VARIABLE


class Part(NamedTuple):
    """The examples of one form that a stage takes from one source."""

    form: str
    source: str
    most: int | None = None
    seams: float = math.inf  # at most, between a question and its sentence


_STAGES = {
    1: [
        Part("write", "written", 3400),
        Part("answer", "written", 120),
        Part("answer", "squad", 200),
        Part("answer", "stories", 60),
        Part("answer", "chat_drafts", 40),
    ],
    2: [
        Part("write", "plain"),
        Part("judge", "drafts", 2000, seams=2),
        Part("judge", "plain", 1500),
        Part("answer", "plain", 100),
        Part("answer", "squad", 200),
    ],
    3: [
        Part("write", "mended"),
        Part("write", "second_drafts", 250),
        Part("write", "written", 750, seams=1),
        Part("judge", "second_drafts", 1500),
        Part("judge", "mended", 350),
        Part("judge", "drafts", 150),
        Part("answer", "mended", 100),
        Part("answer", "squad", 160),
    ],
}
_WHY_SHARE, _TOPIC_SHARE = 0.7, 0.1  # of the pairs that would suit such a prompt
_TOPIC_WORDS = 3
_ASKS_WHY = regex.compile(r"Why |How (?:do|does|did|can) |What (?:happen|cause)")
# Words that any question may add to its text's.
_FRAME = roots("called term name kind type part many much long often happen happened use used say said")


class Example(NamedTuple):
    form: str
    prompt: str
    reply: str


class Placed(NamedTuple):
    """A question in its passage."""

    outline: Outline
    question: str
    span: Span  # of its answer
    label: str

    @property
    def pair(self) -> Pair:
        return Pair(self.question, self.outline.text[slice(*self.span)])

    @property
    def seams(self) -> int:
        return seams(self.question, self.outline.line(*self.span))

    @property
    def window(self) -> str:
        return window_of(self.outline, self.span, LEAD_CHARS).line.text


def placed(asked: Iterable[Asked], rng: random.Random) -> list[Placed]:
    """Shuffled. An answer that stands in several sentences is taken from the one nearest its question."""
    nlp, found = spacy.blank("en"), []
    nlp.add_pipe("sentencizer")
    for passage, entries in asked:
        outline = Outline(nlp(passage))
        for question, start, end, label in entries:
            mentions = regex.finditer(rf"(?i)(?<!\w){regex.escape(passage[start:end])}(?!\w)", passage)
            spans = [(start, end), *(each.span() for each in mentions)]
            shared = [len(roots(question) & roots(outline.line(*span))) for span in spans]
            found.append(Placed(outline, question, spans[shared.index(max(shared))], label))
    return rng.sample(found, len(found))


def passes(pair: Pair, shown: str) -> bool:
    """Whether it passes the checks that need no model."""
    is_vague = outside_reference(pair.question) or UNNAMED.search(pair.question)
    is_flawed = is_vague or flaw_of(*pair, shown) or is_circular(*pair)
    return not is_flawed and not isinstance(Guard(shown).check(pair.question, 0), Rejection)


def keeps_close(each: Placed) -> bool:
    """A model of this size garbles a question when it is taught to reword the text."""
    own = roots(each.question) - _FRAME
    return own <= roots(each.window) and 2 * len(own & roots(each.outline.line(*each.span))) >= len(own)


def to_write(every: Sequence[Placed], rng: random.Random) -> Iterator[Example]:
    for each in every:
        sentence, pair = each.outline.line(*each.span), each.pair
        if keeps_close(each) and passes(pair, each.window):
            brief = Brief(each.window.removesuffix(sentence).strip(), sentence)
            if _ASKS_WHY.match(pair.question) and rng.random() < _WHY_SHARE:
                yield Example("why", brief._replace(asks_why=True).prompt, pair.reply)
            elif _is_a_term(pair.answer) and rng.random() < _TOPIC_SHARE:
                topic = regex.sub(r"(?i)^(?:the|an?) ", "", pair.answer)
                yield Example("topic", brief._replace(topic=topic).prompt, pair.reply)
            else:
                yield Example("pair", brief.prompt, pair.reply)


def _is_a_term(answer: str) -> bool:
    return len(answer.split()) <= _TOPIC_WORDS and not answer[0].isdigit()


def to_judge(every: Sequence[Placed]) -> Iterator[Example]:
    """Those that pass the rules, since the others never come before the critic."""
    for each in every:
        if passes(each.pair, each.window):
            reply = {"accept": GOOD, "wrong": WRONG}.get(each.label, POOR)
            yield Example(reply, each.pair.trial(each.window), reply)


def for_answers(every: Sequence[Placed]) -> Iterator[Example]:
    """With as much of the passage as the writer shows around an answer."""
    for each in every:
        shown = each.outline.around(*each.span, PROMPT_CHARS)
        if passes(each.pair, shown.line.text):
            request = Request(shown.line.text, shown.on_line(*each.span))
            yield Example("answer", fill(INSTRUCTION, request), each.question)


def examples_of(data: Path, stage: int, rng: random.Random) -> list[Example]:
    read = cache(lambda source: placed(getattr(sources, source)(data), rng))
    examples: list[Example] = []
    for part in _STAGES[stage]:
        own = [each for each in read(part.source) if each.seams <= part.seams]
        good = [each for each in own if each.label == "accept"]
        # The forms start at different ends of a source, so that they share few questions.
        forms = {"write": to_write(good, rng), "judge": to_judge(own), "answer": for_answers(good[::-1])}
        examples += islice(forms[part.form], part.most)
    return rng.sample(examples, len(examples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=int, choices=_STAGES)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    data = Path(os.environ.get(VARIABLE, "")).expanduser()
    if not os.environ.get(VARIABLE) or not data.is_dir():
        sys.exit(f"Error: set {VARIABLE} to a folder with the data that docs/research/adapter.md lists.")
    examples, generator = examples_of(data, args.stage, random.Random(0)), make_seq2seq()
    maskings = (Masking(each.prompt, (), generator, each.reply) for each in examples)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(args.output, ({"prompt": m.edited.text, "reply": m.free_answer} for m in maskings))
    print(f"Wrote {args.output}: {dict(Counter(each.form for each in examples).most_common())}")


if __name__ == "__main__":
    main()
