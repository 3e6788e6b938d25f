"""Makes a quiz of each file, with the settings of `qgen quiz`, and times each step."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import spacy_qgen
from spacy_qgen.ask.records import Steps
from spacy_qgen.pipeline import assembly


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-n", type=int, default=15)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the question set")
    parser.add_argument("--plain", action="store_true", help="short questions that no model checks")
    parser.add_argument("--transcript", help="a replayed reply takes no time")
    args = parser.parse_args()
    settings = {"kind": "short", "verify": False} if args.plain else {"kind": "mix"}
    nlp = spacy_qgen.load(writer="chat", total=args.n, transcript=args.transcript, **settings)
    milliseconds: Counter[str] = Counter()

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

    docs: list[Any] = []
    start = time.perf_counter()
    with (
        patch.object(assembly, "steps_for", timed_steps),
        patch.object(assembly.MixedWriter, "write", timed("write", assembly.MixedWriter.write)),
    ):
        for file in args.files:
            docs += nlp.pipe(spacy_qgen.read(file, nlp), as_tuples=True)
            spacy_qgen.export(docs, args.output)
            kept = sum(len(doc._.questions) for doc, _ in docs)
            steps = ", ".join(f"{name} {spent / 1000:.0f}" for name, spent in milliseconds.items())
            print(f"{kept} questions in {time.perf_counter() - start:.0f} s: {steps}", file=sys.stderr)


if __name__ == "__main__":
    main()
