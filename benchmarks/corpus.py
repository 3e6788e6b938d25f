"""`qgen generate` on a corpus: ten times the documents, ten kills, and another batch size."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .squad import Paragraph, parser, read_paragraphs

_KILLS = 10


class Run:
    def __init__(self, folder: Path, paragraphs: Sequence[Paragraph], *options: str) -> None:
        folder.mkdir()
        source, self._output = folder / "in.jsonl", folder / "out.jsonl"
        source.write_text("".join(json.dumps({"id": p.id, "text": p.text}) + "\n" for p in paragraphs))
        arguments = ["generate", str(source), "-o", str(self._output), *options]
        self._command = [sys.executable, "-m", "spacy", "qgen", *arguments]

    def finish(self) -> tuple[float, float]:
        """Seconds, and peak GB as Linux counts them."""
        started = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, self._command, os.environ), 0)
        if status:
            sys.exit("The run failed.")
        return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9

    def kill_after(self, seconds: float) -> int:
        """How many documents are then done."""
        try:
            subprocess.run(self._command, timeout=seconds, capture_output=True, check=True)
        except subprocess.TimeoutExpired:  # `run` has sent SIGKILL
            return sum(file.read_bytes().count(b"\n") for file in self._output.parent.glob(".*.resume"))
        sys.exit("The run ended before it was killed: take a larger sample.")

    def rows(self) -> list[dict[str, Any]]:
        return list(map(json.loads, self._output.read_bytes().splitlines()))


def agreement(first: Run, second: Run) -> str:
    a, b = (
        {(row["id"], q["text"], q["answer"], *q["choices"]) for row in run.rows() for q in row["questions"]}
        for run in (first, second)
    )
    return f"{len(a & b)} of {max(len(a), len(b))} questions identical"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("check", choices=("scale", "kills", "batches"))
    arguments.add_argument("--preset", default="default")
    arguments.add_argument("-n", default="1")
    arguments.add_argument("--kind", default="short")
    args = arguments.parse_args()
    paragraphs = read_paragraphs(args.file, args.sample, args.seed)
    options = ("--preset", args.preset, "-n", args.n, "--kind", args.kind)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The first downloads and converts, off the clock.
        start_up, _ = [Run(folder / each, paragraphs[:1], *options).finish() for each in "ab"][-1]
        whole = Run(folder / "whole", paragraphs, *options)
        seconds, memory = whole.finish()
        print(f"1 document: {start_up:.1f} s\n{len(paragraphs)} documents: {seconds:.1f} s, {memory:.2f} GB")
        if args.check == "scale":
            tenth = paragraphs[: len(paragraphs) // 10]
            seconds, memory = Run(folder / "tenth", tenth, *options).finish()
            print(f"{len(tenth)} documents: {seconds:.1f} s, {memory:.2f} GB")
        elif args.check == "batches":
            single = Run(folder / "single", paragraphs, *options, "--batch-size", "1")
            single.finish()
            print(f"With --batch-size 1: {agreement(whole, single)}")
        else:
            killed = Run(folder / "killed", paragraphs, *options, "--batch-size", "2")
            rng = random.Random(args.seed)
            share = (seconds - start_up) / _KILLS
            done = [killed.kill_after(start_up + share * rng.uniform(-0.2, 1.2)) for _ in range(_KILLS)]
            killed.finish()
            is_whole = [row["id"] for row in killed.rows()] == [each.id for each in paragraphs]
            print(f"Done at each kill: {done}. Each once, in order: {is_whole}. {agreement(whole, killed)}")


if __name__ == "__main__":
    main()
