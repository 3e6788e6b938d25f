"""Run `qgen prepare` on the commonsense model's fetched sets, and join the question sets into one corpus."""

import argparse
import json
import random
import shutil
from pathlib import Path

from spacy_qgen.research.training.pairs import read_pairs, write_pairs

from .fetch_assets import sources_of
from .prepare_corpora import prepare

FOLDER = Path("corpus/commonsense")
TEST_SETS = FOLDER / "test"
_SETS = ("cosmos_qa", "mcscript")
_QAE_PAIRS = 400


def join(corpora: list[Path], output: Path) -> None:
    """Shuffled, so that the first pairs of a file are a sample of all."""
    shutil.rmtree(output, ignore_errors=True)
    shutil.copytree(corpora[0] / "ner", output / "ner")
    for name in ("train.jsonl", "dev.jsonl"):
        pairs = [pair for corpus in corpora for pair in read_pairs(corpus / name)]
        random.Random(0).shuffle(pairs)
        write_pairs(output / name, pairs)
    write_pairs(output / "qae.jsonl", list(read_pairs(output / "train.jsonl"))[:_QAE_PAIRS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", default="commonsense", help="of the assets that were fetched")
    for option in ("cosmos-qa-pairs", "mcscript-pairs", "dev-pairs"):
        parser.add_argument(f"--{option}", type=int, required=True)
    parser.add_argument("--atomic-pairs", type=int, default=9600)
    parser.add_argument("--test-pairs", type=int, default=300)
    args = parser.parse_args()
    sets = json.loads(sources_of(args.group).read_bytes())["sets"]
    splitting = ["--dev", args.dev_pairs, "--test", 0, "--limit"]
    if "conceptnet" in sets:
        prepare("conceptnet", sets["conceptnet"], FOLDER / "conceptnet.sqlite")
    if "atomic" in sets:
        prepare("atomic", sets["atomic"], FOLDER / "atomic", *splitting, args.atomic_pairs)
    if tested := [name for name in _SETS if name in sets]:
        shutil.rmtree(TEST_SETS, ignore_errors=True)  # a set of an earlier source must not be scored again
    for name in tested:
        prepare(name, sets[name], TEST_SETS / f"{name}.jsonl", "--limit", args.test_pairs)
    trained = [name for name in _SETS if f"{name}_train" in sets]
    for name in trained:
        prepare(name, sets[f"{name}_train"], FOLDER / name, *splitting, getattr(args, f"{name}_pairs"))
    join([FOLDER / name for name in trained], FOLDER / "both")


if __name__ == "__main__":
    main()
