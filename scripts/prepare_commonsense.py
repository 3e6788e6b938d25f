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
    shutil.copytree(corpora[0] / "ner", output / "ner")
    for name in ("train.jsonl", "dev.jsonl"):
        pairs = [pair for corpus in corpora for pair in read_pairs(corpus / name)]
        random.Random(0).shuffle(pairs)
        write_pairs(output / name, pairs)
    write_pairs(output / "qae.jsonl", list(read_pairs(output / "train.jsonl"))[:_QAE_PAIRS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("cosmos-qa-pairs", "mcscript-pairs", "atomic-pairs", "dev-pairs", "test-pairs"):
        parser.add_argument(f"--{option}", type=int, required=True)
    args = parser.parse_args()
    sets = json.loads(sources_of("commonsense").read_bytes())["sets"]
    shutil.rmtree(FOLDER, ignore_errors=True)
    splitting = ["--dev", args.dev_pairs, "--test", 0, "--limit"]
    prepare("conceptnet", sets["conceptnet"], FOLDER / "conceptnet.sqlite")
    prepare("atomic", sets["atomic"], FOLDER / "atomic", *splitting, args.atomic_pairs)
    fetched = [name for name in _SETS if name in sets]  # only a mirror has MCScript
    for name in fetched:
        prepare(name, sets[name], TEST_SETS / f"{name}.jsonl", "--limit", args.test_pairs)
        prepare(name, sets[f"{name}_train"], FOLDER / name, *splitting, getattr(args, f"{name}_pairs"))
    join([FOLDER / name for name in fetched], FOLDER / "both")


if __name__ == "__main__":
    main()
