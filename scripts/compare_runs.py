"""Train and score each strategy on the same data, steps and seed, and score the untuned default."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch
from spacy.util import load_config

from spacy_qgen.delex.strategies import STRATEGIES

from .compare_results import RUNS, UNTUNED
from .fetch_assets import sha256
from .prepare_corpora import CORPUS, TEST_SETS


@dataclass(frozen=True)
class Step:
    """A spaCy command, which is finished once its stamp holds the digest of what decides its result."""

    name: str
    command: Sequence[object]
    output: Path
    inputs: Sequence[str]

    @property
    def _stamp(self) -> Path:
        return self.output.parent / f"{self.name}.done"

    @property
    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.inputs).encode()).hexdigest()

    def is_finished(self) -> bool:
        return self.output.exists() and self._stamp.exists() and self._stamp.read_text() == self._digest

    def forget(self) -> None:
        self._stamp.unlink(missing_ok=True)

    def finish(self) -> None:
        self._stamp.write_text(self._digest)


def steps_of(system: str, config: Path, device: str) -> list[Step]:
    folder, tests = RUNS / system, sorted(TEST_SETS.glob("*.jsonl"))
    scores, tested = folder / "scores.json", list(map(sha256, tests))
    evaluate = ["qgen", "evaluate", TEST_SETS, "--device", device, "--output", scores]
    if system == UNTUNED:
        # A file for each set, so that a killed run loses little.
        asking = [
            Step(
                test.stem,
                ["qgen", "generate", test, "-n", 1, "--device", device, "--output", folder / test.name],
                folder / test.name,
                [digest],
            )
            for test, digest in zip(tests, tested, strict=True)
        ]
        predictions = [part for step in asking for part in ("--predictions", step.output)]
        return [*asking, Step("evaluate", [*evaluate, *predictions], scores, tested)]
    model = folder / "model-best"
    trained = [load_config(config).to_str(), *map(sha256, sorted(CORPUS.glob("*.jsonl")))]
    options = ["--paths.corpus", CORPUS, "--vars.strategy", system, "--vars.device", device]
    decodings = ["--pipeline", model, "--decoding", "top", "--decoding", "multi"]
    return [
        Step("train", ["train", config, "--output", folder, *options], model, trained),
        Step("evaluate", [*evaluate, *decodings], scores, [*trained, *tested]),
    ]


def clear_outdated(steps: Sequence[Step]) -> None:
    """What other settings left must not pass for a result of these, even if this run is killed."""
    if unfinished := [step for step in steps if not step.is_finished()]:
        steps[-1].output.unlink(missing_ok=True)
        for step in unfinished:
            step.forget()


def run(system: str, steps: Sequence[Step], threads: int) -> bool:
    folder = RUNS / system
    folder.mkdir(parents=True, exist_ok=True)
    for step in steps:
        if step.is_finished():
            print(f"{system}: {step.name} is finished", flush=True)
            continue
        log = folder / f"{step.name}.log"
        print(f"{system}: running {step.name}, with its output in {log}", flush=True)
        with log.open("w") as out:
            command = [sys.executable, "-m", "spacy", *map(str, step.command)]
            environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
            if subprocess.call(command, stdout=out, stderr=subprocess.STDOUT, env=environment):
                print(f"{system}: {step.name} failed. See {log}", file=sys.stderr, flush=True)
                return False
        step.finish()
    for file in folder.glob("resume-*.pt"):  # three to four times the model's size, and of no more use
        file.unlink()
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--best", choices=STRATEGIES, required=True, help="whose model becomes model-best")
    parser.add_argument("--device", required=True)
    parser.add_argument("--jobs", type=int, required=True, help="runs side by side on a CPU")
    args = parser.parse_args()
    # Two runs on a core each finish sooner than one after the other on both.
    jobs = max(min(args.jobs, torch.get_num_threads()), 1) if args.device == "cpu" else 1
    threads = torch.get_num_threads() // jobs
    systems = {system: steps_of(system, args.config, args.device) for system in (UNTUNED, *STRATEGIES)}
    for steps in systems.values():
        clear_outdated(steps)
    with ThreadPoolExecutor(jobs) as pool:
        succeeded = list(pool.map(run, systems, systems.values(), [threads] * len(systems)))
    if not all(succeeded):
        sys.exit(1)
    shutil.rmtree(RUNS / "model-best", ignore_errors=True)
    shutil.copytree(RUNS / args.best / "model-best", RUNS / "model-best")


if __name__ == "__main__":
    main()
