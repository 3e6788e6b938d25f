"""Runs of several commands each, side by side, that are not repeated once they are finished."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch


@dataclass(frozen=True)
class Step:
    """A module with its arguments. It is finished once its stamp holds the digest of its `inputs`."""

    name: str
    command: Sequence[object]
    output: Path
    inputs: Sequence[str]  # all that decides its result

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


def run_all(runs: Mapping[str, Sequence[Step]], device: str, jobs: int) -> None:
    """Exits if one fails, once the others have ended."""
    # Two runs on a core each finish sooner than one after the other on both.
    jobs = max(min(jobs, torch.get_num_threads()), 1) if device == "cpu" else 1
    threads = torch.get_num_threads() // jobs
    for steps in runs.values():
        clear_outdated(steps)
    with ThreadPoolExecutor(jobs) as pool:
        succeeded = list(pool.map(_run, runs, runs.values(), [threads] * len(runs)))
    if not all(succeeded):
        sys.exit(1)


def clear_outdated(steps: Sequence[Step]) -> None:
    """What other settings left must not pass for a result of these, even if this run is killed."""
    if unfinished := [step for step in steps if not step.is_finished()]:
        steps[-1].output.unlink(missing_ok=True)
        for step in unfinished:
            step.forget()


def _run(name: str, steps: Sequence[Step], threads: int) -> bool:
    folder = steps[-1].output.parent
    folder.mkdir(parents=True, exist_ok=True)
    for step in steps:
        if step.is_finished():
            print(f"{name}: {step.name} is finished", flush=True)
            continue
        log = folder / f"{step.name}.log"
        print(f"{name}: running {step.name}, with its output in {log}", flush=True)
        with log.open("w") as out:
            command = [sys.executable, "-m", *map(str, step.command)]
            environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
            if subprocess.call(command, stdout=out, stderr=subprocess.STDOUT, env=environment):
                print(f"{name}: {step.name} failed. See {log}", file=sys.stderr, flush=True)
                return False
        step.finish()
    for file in folder.glob("resume-*.pt"):  # three to four times the model's size, and of no more use
        file.unlink()
    return True
