"""Makes a quiz of each file, with the settings of `qgen quiz`, and times each step.

After each quiz it asks short questions that no model checks, as the measure of what a kept item costs.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from spacy.language import Language

import spacy_qgen
from spacy_qgen.ask.records import Steps
from spacy_qgen.pipeline import assembly


class Run:
    """A pipeline, with what it has asked and how long that took."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.docs: list[Any] = []
        self.seconds = 0.0

    def ask(self, file: Path) -> None:
        start = time.perf_counter()
        self.docs += self.nlp.pipe(spacy_qgen.read(file, self.nlp), as_tuples=True)
        self.seconds += time.perf_counter() - start

    def __str__(self) -> str:
        return f"{sum(len(doc._.questions) for doc, _ in self.docs)} questions in {self.seconds:.0f} s"


@contextmanager
def timing_steps(milliseconds: Counter[str]) -> Iterator[None]:
    def timed(name: str, step: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
        def run(*items: Any) -> list[Any]:
            start = time.perf_counter()
            results = list(step(*items))
            milliseconds[name] += round(1000 * (time.perf_counter() - start))
            return results

        return run

    def timed_steps(*given: Any, steps_for: Callable[..., Steps] = assembly.steps_for) -> Steps:
        cheap, dear = steps_for(*given)
        named = [timed(getattr(getattr(step, "func", step), "__name__", "critic"), step) for step in dear]
        return Steps([timed("plain rules", step) for step in cheap], named)

    with (
        patch.object(assembly, "steps_for", timed_steps),
        patch.object(assembly.MixedWriter, "write", timed("write", assembly.MixedWriter.write)),
    ):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-n", type=int, default=15)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the question set")
    parser.add_argument("--plain", type=int, default=5, help="unchecked short questions for each file")
    parser.add_argument("--transcript", help="of the quizzes: a replayed reply takes no time")
    args = parser.parse_args()
    quiz = Run(spacy_qgen.load(writer="chat", total=args.n, kind="mix", transcript=args.transcript))
    plain = Run(spacy_qgen.load(writer="chat", total=args.plain, kind="short", verify=False))
    milliseconds: Counter[str] = Counter()
    for file in args.files:
        with timing_steps(milliseconds):
            quiz.ask(file)
        spacy_qgen.export(quiz.docs, args.output)
        plain.ask(file)
        steps = ", ".join(f"{name} {spent / 1000:.0f}" for name, spent in milliseconds.items())
        print(f"Quiz: {quiz} ({steps}). Unchecked: {plain}.", file=sys.stderr)


if __name__ == "__main__":
    main()
