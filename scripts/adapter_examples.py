"""Write the prompts and replies on which the small writer's adapter is trained."""

import argparse
import os
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import spacy
import srsly

from spacy_qgen import Rejection, Request
from spacy_qgen.checks.guard import Guard
from spacy_qgen.checks.key import is_circular
from spacy_qgen.checks.wording import flaw_of
from spacy_qgen.delex.masking import Masking
from spacy_qgen.lang.en.standalone import UNNAMED, outside_reference
from spacy_qgen.models.seq2seq.templates import INSTRUCTION, fill
from spacy_qgen.models.seq2seq.tuned import Order, listing
from spacy_qgen.pipeline.registry import make_seq2seq
from spacy_qgen.text.compare import holds
from spacy_qgen.text.passages import PROMPT_CHARS, Outline

from . import adapter_sources as sources
from .adapter_sources import Asked, Pair
from .fetch_assets import VARIABLE

_COUNTS = (3, 4, 5, 5, 6)  # as the writer asks for them
_WHY_SHARE, _TOPIC_SHARE = 0.25, 0.1  # of the passages, which are shown a second time with such a prompt
_TOPIC_WORDS = 3
_FOR_ANSWERS = {"written": 450, "squad": 500, "stories": 200, "chat_drafts": 100}


class Example(NamedTuple):
    form: str
    prompt: str
    reply: str


def checked(passage: str, pairs: Iterable[Pair]) -> list[Pair]:
    """Those that pass the checks which need no model."""
    guard = Guard(passage)

    def passes(question: str, answer: str) -> bool:
        is_vague = outside_reference(question) or UNNAMED.search(question)
        is_flawed = is_vague or flaw_of(question, answer, passage) or is_circular(question, answer)
        return not is_flawed and not isinstance(guard.check(question, 0), Rejection)

    return [each for each in pairs if passes(each.question, passage[each.start : each.end])]


def lists(passage: str, pairs: Sequence[Pair], rng: random.Random) -> Iterator[Example]:
    def example(form: str, order: Order, own: Sequence[Pair]) -> Example:
        in_order = sorted(own[: order.count_wanted], key=lambda pair: pair.start)
        return Example(
            form, order.prompt, listing([(p.question, passage[p.start : p.end]) for p in in_order])
        )

    count, fewest = rng.choice(_COUNTS), min(_COUNTS)
    # Only a passage with little to ask teaches the model to stop early.
    yield example("list", Order(passage, min(count, len(pairs)) if len(pairs) >= fewest else count), pairs)
    if (whys := [each for each in pairs if each.asks_why]) and rng.random() < _WHY_SHARE:
        yield example("why", Order(passage, fewest, asks_why=True), whys)
    answers = (passage[each.start : each.end] for each in pairs)
    terms = [each for each in answers if len(each.split()) <= _TOPIC_WORDS and not each[0].isdigit()]
    if terms and rng.random() < _TOPIC_SHARE:
        topic = rng.choice(terms).removeprefix("the ").removeprefix("a ")
        on_it = [each for each in pairs if holds(f"{each.question} {passage[each.start : each.end]}", topic)]
        yield example("topic", Order(passage, fewest, topic=topic), on_it)


def for_answers(name: str, asked: Iterable[Asked], rng: random.Random) -> Iterator[Example]:
    """With as much of the passage as the writer shows around an answer."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    every = [(passage, pair) for passage, pairs in asked for pair in pairs]
    for passage, pair in rng.sample(every, len(every)):
        shown = Outline(nlp(passage)).around(pair.start, pair.end, PROMPT_CHARS)
        line, span = shown.line.text, shown.on_line(pair.start, pair.end)
        if checked(line, [Pair(pair.question, *span)]):
            yield Example(f"answer, {name}", fill(INSTRUCTION, Request(line, span)), pair.question)


def examples_of(data: Path, rng: random.Random) -> list[Example]:
    asked = {name: list(getattr(sources, name)(data)) for name in _FOR_ANSWERS}
    kept = ((passage, checked(passage, pairs)) for passage, pairs in asked["written"])
    examples = [each for passage, pairs in kept if pairs for each in lists(passage, pairs, rng)]
    for name, count in _FOR_ANSWERS.items():
        examples += islice(for_answers(name, asked[name], rng), count)
    rng.shuffle(examples)
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    data = Path(os.environ.get(VARIABLE, "")).expanduser()
    if not os.environ.get(VARIABLE) or not data.is_dir():
        sys.exit(f"Error: set {VARIABLE} to a folder with the data that docs/research/adapter.md lists.")
    examples, generator = examples_of(data, random.Random(0)), make_seq2seq()
    maskings = (Masking(each.prompt, (), generator, each.reply) for each in examples)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(args.output, ({"prompt": m.edited.text, "reply": m.free_answer} for m in maskings))
    print(f"Wrote {args.output}: {dict(Counter(each.form for each in examples).most_common())}")


if __name__ == "__main__":
    main()
