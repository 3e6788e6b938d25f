"""Train and score the baselines and ablations of the model that the `commonsense` workflow has trained."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.util import load_config

from .fetch_assets import sha256
from .prepare_commonsense import FOLDER, TEST_SETS
from .steps import Step, clear_outdated, run_all
from .study_measure import DECODINGS, GREEDY, LATENT, PROBE
from .study_results import could_act, saved

RUNS = Path("training/commonsense_study")
TRAINED = Path("training/commonsense")
FULL, UNTUNED, PLAIN, SHORT = "full", "untuned", "plain_prefix", "short"
ABLATED_SET = "cosmos_qa"
PARTS = ("knowledge", "disentangle", "prefix", "adversarial")
SEEDS = (0, 1)
_ABLATIONS = {SHORT: [], **{f"no_{part}": [f"--vars.{part}", "false"] for part in PARTS}}
_EVERY_PART = ["--vars.knowledge", "true", "--vars.adversarial", "true"]  # a later switch overrules these
_SHARED = [name for name in DECODINGS if name != LATENT]


def runs_of(
    config: Path, corpus: str, ablation_steps: int, device: str, ablation_model: str | None = None
) -> dict[str, list[Step]]:
    # The full model's weights stand for the knowledge that it was trained with.
    weights = sha256(TRAINED / "model-best/qgen/generator/weights.safetensors")
    tests, loaded = sorted(TEST_SETS.glob("*.jsonl")), load_config(config)

    def scoring(
        name: str, sets: list[Path], system: list[object], decodings: Sequence[str], inputs: list[str]
    ) -> list[Step]:
        command = ["scripts.study_measure", *sets, *system, "--device", device]
        command += ["--cache", cache] if (cache := loaded["paths"]["cache"]) else []
        inputs = [*inputs, *map(sha256, sets), *map(str, system)]
        files = {each: RUNS / name / f"{each}.json" for each in decodings}
        return [
            Step(each, [*command, "--decoding", each, "--output", file], file, inputs)
            for each, file in files.items()
        ]

    def run(
        name: str, corpus: str, switches: list[str], sets: list[Path], decodings: list[str]
    ) -> list[Step]:
        # An ablation's only other checkpoint is the untrained one.
        model, pairs = RUNS / name / ("model-best" if name == PLAIN else "model-last"), FOLDER / corpus
        inputs = [weights, loaded.to_str(), *switches, *map(sha256, sorted(pairs.glob("*.jsonl")))]
        command = ["spacy", "train", config, "--output", model.parent, "--paths.corpus", pairs, *_EVERY_PART]
        return [
            Step("train", [*command, *switches, "--vars.device", device], model, inputs),
            *scoring(name, sets, ["--pipeline", model], decodings, inputs),
        ]

    def ablation(name: str, seed: int) -> list[Step]:
        switches = [
            *(f"--training.{setting}={ablation_steps}" for setting in ("max_steps", "eval_frequency")),
            f"--components.qgen.model.adversarial_after={ablation_steps // 5}",
            "--corpora.dev.limit=4",  # there is no checkpoint to choose
            f"--system.seed={seed}",
            *(f"--vars.{role}={ablation_model}" for role in ("decoder", "strong_reader") if ablation_model),
            *_ABLATIONS[name],
        ]
        decodings = [GREEDY, LATENT, *[PROBE] * (name == SHORT)]
        return run(f"{name}_{seed}", ABLATED_SET, switches, [TEST_SETS / f"{ABLATED_SET}.jsonl"], decodings)

    return {
        FULL: scoring(FULL, tests, ["--pipeline", TRAINED / "model-best"], [*DECODINGS, PROBE], [weights]),
        UNTUNED: scoring(UNTUNED, tests, ["--model", loaded["vars"]["decoder"]], _SHARED, []),
        PLAIN: run(PLAIN, corpus, ["--vars.latents", "false", "--vars.adversarial", "false"], tests, _SHARED),
        **{f"{name}_{seed}": ablation(name, seed) for seed in SEEDS for name in _ABLATIONS},
    }


def short_probes(runs: Path) -> list[dict[str, Any]]:
    """One for each seed that is finished."""
    return [probe for seed in SEEDS for probe in saved(runs, f"{SHORT}_{seed}", PROBE).values()]


def idle_parts(probes: Sequence[dict[str, Any]]) -> set[str]:
    """Those that had no chance to act under some seed, so that their ablation could show nothing."""
    return {part for part in PARTS if not all(could_act(part, probe) for probe in probes)}


def run_study(runs: Mapping[str, list[Step]], device: str, jobs: int) -> None:
    """The ablations go last, since the probes say which of them are worth their time."""
    for steps in runs.values():  # or a report could set old ablations against a new baseline
        clear_outdated(steps)
    parts = {f"no_{part}_{seed}": part for seed in SEEDS for part in PARTS}
    run_all({name: steps for name, steps in runs.items() if name not in parts}, device, jobs)
    idle = idle_parts(short_probes(RUNS))
    for part in sorted(idle):
        print(f"no_{part}: not run, since that part had no chance to act", flush=True)
    run_all({name: runs[name] for name, part in parts.items() if part not in idle}, device, jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--corpus", required=True, help="that the full model was trained on")
    parser.add_argument("--ablation-steps", type=int, required=True)
    parser.add_argument("--ablation-model", help="their decoder and strong reader, if not the config's")
    parser.add_argument("--device", required=True)
    parser.add_argument("--jobs", type=int, required=True, help="runs side by side on a CPU")
    args = parser.parse_args()
    if not (TEST_SETS / f"{ABLATED_SET}.jsonl").exists():
        sys.exit(
            f"Error: the study needs the test set {ABLATED_SET}. Run: python -m spacy project run commonsense"
        )
    runs = runs_of(args.config, args.corpus, args.ablation_steps, args.device, args.ablation_model)
    run_study(runs, args.device, args.jobs)


if __name__ == "__main__":
    main()
