"""Train and score the baselines and ablations of the model that the `commonsense` workflow has trained."""

import argparse
from pathlib import Path

from spacy.util import load_config

from spacy_qgen.models.hub import LANGUAGE_MODEL

from .fetch_assets import sha256
from .prepare_commonsense import FOLDER, TEST_SETS
from .steps import Step, run_all

RUNS = Path("training/commonsense_study")
TRAINED = Path("training/commonsense")
FULL, UNTUNED, PLAIN, SHORT = "full", "untuned", "plain_prefix", "short"
ABLATED_SET = "cosmos_qa"
ABLATIONS = {
    SHORT: [],
    **{
        f"no_{part}": [f"--vars.{part}", "false"]
        for part in ("knowledge", "disentangle", "prefix", "adversarial")
    },
    "gpt2": ["--vars.decoder", LANGUAGE_MODEL],
    "default": ["--vars.knowledge", "false", "--vars.adversarial", "false"],
}
_EVERY_PART = ["--vars.knowledge", "true", "--vars.adversarial", "true"]  # a later switch overrules these
_TEMPERATURES = (0.0, 0.5, 1.0)


def runs_of(config: Path, corpus: str, ablation_steps: int, device: str) -> dict[str, list[Step]]:
    # The full model's weights stand for the knowledge that it was trained with.
    weights = sha256(TRAINED / "model-best/qgen/generator/weights.safetensors")
    tests = sorted(TEST_SETS.glob("*.jsonl"))

    def scoring(name: str, sets: list[Path], options: list[object], inputs: list[str]) -> Step:
        scores = RUNS / name / "scores.json"
        command = ["scripts.study_measure", *sets, *options, "--device", device, "--output", scores]
        return Step("measure", command, scores, [*inputs, *map(sha256, sets), *map(str, options)])

    def run(name: str, corpus: str, switches: list[str], sets: list[Path], *options: object) -> list[Step]:
        model, pairs = RUNS / name / "model-best", FOLDER / corpus
        inputs = [
            weights,
            load_config(config).to_str(),
            *switches,
            *map(sha256, sorted(pairs.glob("*.jsonl"))),
        ]
        command = ["spacy", "train", config, "--output", model.parent, "--paths.corpus", pairs, *_EVERY_PART]
        return [
            Step("train", [*command, *switches, "--vars.device", device], model, inputs),
            scoring(name, sets, ["--pipeline", model, *options], inputs),
        ]

    plain = ["--vars.latents", "false", "--vars.adversarial", "false"]
    briefly = [
        *(f"--training.{name}={ablation_steps}" for name in ("max_steps", "eval_frequency")),
        f"--components.qgen.model.adversarial_after={ablation_steps // 5}",
        "--corpora.dev.limit=4",  # there is no checkpoint to choose
    ]
    return {
        FULL: [scoring(FULL, tests, ["--pipeline", TRAINED / "model-best"], [weights])],
        PLAIN: run(PLAIN, corpus, plain, tests, "--temperatures", *_TEMPERATURES),
        UNTUNED: [scoring(UNTUNED, tests, ["--model", load_config(config)["vars"]["decoder"]], [])],
        **{
            name: run(name, ABLATED_SET, [*briefly, *switches], [TEST_SETS / f"{ABLATED_SET}.jsonl"])
            for name, switches in ABLATIONS.items()
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--corpus", required=True, help="that the full model was trained on")
    parser.add_argument("--ablation-steps", type=int, required=True)
    parser.add_argument("--device", required=True)
    parser.add_argument("--jobs", type=int, required=True, help="runs side by side on a CPU")
    args = parser.parse_args()
    run_all(runs_of(args.config, args.corpus, args.ablation_steps, args.device), args.device, args.jobs)


if __name__ == "__main__":
    main()
