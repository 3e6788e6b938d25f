"""Run `qgen prepare` on each fetched set: the test sets first, so that training can leave their items out."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from .fetch_assets import SOURCES

CORPUS, TEST_SETS = Path("corpus/eli5"), Path("corpus/test")


def prepare(dataset: str, sources: list[dict[str, Any]], output: Path, *options: object) -> None:
    arguments = [source["file"] for source in sources] + [o for source in sources for o in source["options"]]
    command = [sys.executable, "-m", "spacy", "qgen", "prepare", "--dataset", dataset, "--output", output]
    if status := subprocess.call(list(map(str, [*command, *arguments, *options]))):
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("train-pairs", "dev-pairs", "max-chars", "eli5-test-pairs", "test-pairs"):
        parser.add_argument(f"--{option}", type=int, required=True)
    args = parser.parse_args()
    sets = json.loads(SOURCES.read_bytes())["sets"]
    training = sets.pop("eli5_train")
    shutil.rmtree(TEST_SETS, ignore_errors=True)  # a set of an earlier source must not be scored again
    options = [
        "--limit",
        args.train_pairs,
        "--dev",
        args.dev_pairs,
        "--test",
        0,
        "--max-chars",
        args.max_chars,
    ]
    for name, sources in sets.items():
        output = TEST_SETS / f"{name}.jsonl"
        prepare(name, sources, output, "--limit", args.eli5_test_pairs if name == "eli5" else args.test_pairs)
        options += ["--exclude", output]
    prepare("eli5", training, CORPUS, *options)


if __name__ == "__main__":
    main()
