"""Time and memory of `qgen testset` for the same total, on a corpus and on a tenth of it."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path


def measure(rows: list[bytes], options: list[str]) -> None:
    """The second run replays the first one's replies, and so shows the cost of all but the chat model."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.jsonl").write_bytes(b"\n".join(rows))
        files = [f"{folder}/in.jsonl", "-o", f"{folder}/set", "--transcript", f"{folder}/replies.jsonl"]
        command = [sys.executable, "-m", "spacy", "qgen", "testset", *files, *options]
        for name in ("whole", "replayed"):
            started = time.perf_counter()
            _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
            if status:
                sys.exit("The run failed.")
            cost = f"{time.perf_counter() - started:.0f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB"
            print(f"{len(rows):,} chunks, {name}: {cost}", flush=True)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the command.")
    arguments.add_argument("chunks", type=Path, help="a JSONL file")
    given, options = arguments.parse_known_args()
    rows = given.chunks.read_bytes().splitlines()
    measure(rows[::10], options)
    measure(rows, options)


if __name__ == "__main__":
    main()
