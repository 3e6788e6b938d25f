"""Train and score each strategy on the same data, steps and seed, and score the untuned generator."""

import argparse
import shutil
from pathlib import Path

from spacy.util import load_config

from spacy_qgen.delex.strategies import STRATEGIES
from spacy_qgen.models.hub import GENERATOR

from .compare_results import RUNS, UNTUNED
from .fetch_assets import sha256
from .prepare_corpora import CORPUS, TEST_SETS
from .steps import Step, run_all


def steps_of(system: str, config: Path, device: str) -> list[Step]:
    folder, tests = RUNS / system, sorted(TEST_SETS.glob("*.jsonl"))
    scores, tested = folder / "scores.json", list(map(sha256, tests))
    evaluate = ["spacy", "qgen", "evaluate", TEST_SETS, "--device", device, "--output", scores]
    if system == UNTUNED:
        # A file for each set, so that a killed run loses little.
        asking = [
            Step(
                test.stem,
                [
                    "spacy",
                    "qgen",
                    "generate",
                    test,
                    "-n",
                    1,
                    "--model",
                    GENERATOR,
                    "--device",
                    device,
                    "--output",
                    folder / test.name,
                ],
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
        Step("train", ["spacy", "train", config, "--output", folder, *options], model, trained),
        Step("evaluate", [*evaluate, *decodings], scores, [*trained, *tested]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--best", choices=STRATEGIES, required=True, help="whose model becomes model-best")
    parser.add_argument("--device", required=True)
    parser.add_argument("--jobs", type=int, required=True, help="runs side by side on a CPU")
    args = parser.parse_args()
    systems = {system: steps_of(system, args.config, args.device) for system in (UNTUNED, *STRATEGIES)}
    run_all(systems, args.device, args.jobs)
    shutil.rmtree(RUNS / "model-best", ignore_errors=True)
    shutil.copytree(RUNS / args.best / "model-best", RUNS / "model-best")


if __name__ == "__main__":
    main()
