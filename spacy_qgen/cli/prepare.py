"""`qgen prepare`: a data set in, a corpus for training or a test set out."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from ..errors import QGenError
from .console import say

if TYPE_CHECKING:
    from ..exporting.output import Output

_REPORT = "report.json"
_CORPUS_FILES = {"train.jsonl", "dev.jsonl", "test.jsonl", "ner", _REPORT}


def prepare(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", exists=True, dir_okay=False, help="The data set's files.")
    ],
    destination: Annotated[
        str,
        Option(
            "-o",
            "--output",
            help="A folder for a corpus, a .jsonl file for one test set, or ConceptNet's index.",
        ),
    ],
    dataset: Annotated[
        str,
        Option(
            help="pairs (your own JSONL or CSV), eli5, eli5_economics, eli5_law, ms_marco, "
            "natural_questions, sciq, squad, cosmos_qa, mcscript, atomic or conceptnet."
        ),
    ] = "pairs",
    dev: Annotated[int | None, Option(min=1, help="Pairs for dev (default: a tenth, up to 1,000).")] = None,
    test: Annotated[int | None, Option(min=0, help="Pairs for test (default: the same).")] = None,
    limit: Annotated[
        int | None, Option(min=1, help="Keep this many training pairs, or pairs of a test set.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, Option(help="A prepared file whose questions and passages must stay out.")
    ] = None,
    max_chars: Annotated[int, Option(min=1, help="Shorten longer passages to whole sentences.")] = 1000,
    question_mark: Annotated[
        bool, Option(help="Drop ELI5 and MS MARCO questions that have no question mark.")
    ] = True,
    entities: Annotated[str, Option(help="spacy (en_core_web_sm), hub, or auto.")] = "auto",
    seed: Annotated[int, Option(help="For the split and the sample.")] = 0,
) -> None:
    """Filter and split question-passage pairs, and mark their entities."""
    from ..models.folders import replacing
    from ..pipeline.load import build_recognizer
    from ..research.training.datasets import DATASETS, read_dataset
    from ..research.training.pairs import read_pairs, write_pairs
    from ..research.training.prepare import Preparation
    from ..research.training.splits import split

    output = Path(destination)
    if dataset == "conceptnet":
        return _index(paths, destination)
    if dataset not in DATASETS:
        raise QGenError(f"Unknown data set {dataset!r}: choose from {', '.join(DATASETS)}, conceptnet.")
    is_single = output.suffix == ".jsonl"
    if is_single and (dev, test) != (None, None):
        raise QGenError("--dev and --test need a folder as the output: a .jsonl file is not split.")
    with _claim(destination, [*paths, *(exclude or ())], is_single) as claimed:
        nlp = build_recognizer(entities)
        work = Preparation(nlp, max_chars)
        items = (item for path in paths for item in read_dataset(dataset, path, question_mark))
        pairs = list(work.usable(items, (pair for path in exclude or () for pair in read_pairs(path))))
        if not pairs:
            raise QGenError(" ".join(["No pair is left.", *_losses(work.dropped, work.examples)]))
        splits = {output.stem: pairs} if is_single else split(pairs, dev, test, seed)
        first = next(iter(splits))
        splits[first] = work.sample(splits[first], limit, seed)
        splits = {name: list(work.annotate(kept)) for name, kept in splits.items()}
        report = {
            "dataset": dataset,
            "files": [path.name for path in paths],
            "entities": nlp.meta["description"],
            "read": work.read,
            "kept": {name: len(kept) for name, kept in splits.items()},
            "with_answer": sum(bool(pair.answer) for kept in splits.values() for pair in kept),
            "with_free_answer": sum(bool(pair.free_answer) for kept in splits.values() for pair in kept),
            "shortened": work.shortened,
            "dropped": dict(work.dropped),
        }
        if claimed:
            with claimed.open() as (out,):
                out.writelines(json.dumps(pair.to_dict()) + "\n" for pair in splits[first])
        else:
            with replacing(output.resolve()) as folder:
                for name, kept in splits.items():
                    write_pairs(folder / f"{name}.jsonl", kept)
                nlp.to_disk(folder / "ner")  # so that a trained pipeline finds entities as its corpus did
                (folder / _REPORT).write_text(json.dumps(report, indent=2), encoding="utf-8")
    _announce(report, _losses(work.dropped, work.examples))
    if "faulty row" in work.dropped:
        raise Exit(1)


def _index(paths: list[Path], destination: str) -> None:
    from ..research.commonsense.conceptnet import build_index
    from ..research.training.commonsense_sets import conceptnet

    output = Path(destination)
    if output.suffix != ".sqlite" or output.is_dir():
        raise QGenError(f"ConceptNet's index is one file: name one that ends in .sqlite, not {output}.")
    with _claim(destination, paths, is_single=True):
        count = build_index((scored for path in paths for scored in conceptnet(path)), output)
    say(f"Indexed {count:,} triples in {output}.")


@contextmanager
def _claim(destination: str, inputs: list[Path], is_single: bool) -> Iterator["Output | None"]:
    """Holds the output from before the work. A folder is replaced whole, so it has no file to open."""
    from ..exporting.locking import locked, made, writing
    from ..exporting.output import claim

    output = Path(destination)
    target = Path(os.path.realpath(output))
    # An index and a corpus are built under this name, and what a killed run left there is deleted.
    unfinished = Path(f"{target}.partial")
    for place in (output, unfinished):
        if any(path.resolve().is_relative_to(os.path.realpath(place)) for path in inputs):
            raise QGenError(f"{place} holds an input: choose another output.")
    with ExitStack() as stack:
        for folder in reversed(output.parents):
            stack.enter_context(made(folder))
        with writing(output), suppress(FileNotFoundError):
            unfinished.stat()  # fails for too long a name
        if is_single:
            yield stack.enter_context(claim(destination, inputs=inputs))
        else:
            _check_folder(output)
            stack.enter_context(locked(output))
            yield None


def _check_folder(output: Path) -> None:
    if not output.exists():
        return
    if not output.is_dir():
        raise QGenError(f"{output} is a file: name a folder, or a file that ends in .jsonl.")
    if os.path.ismount(output.resolve()):
        raise QGenError(f"{output} is a mount point, which cannot be replaced: name a folder inside it.")
    names = {file.name for file in output.iterdir()}
    if names and not {_REPORT, "ner"} <= names <= _CORPUS_FILES:
        raise QGenError(f"{output} holds files that are not part of a corpus: choose another folder.")


def _losses(dropped: dict[str, int], examples: dict[str, str]) -> list[str]:
    return [
        f"Dropped {count:,}: {reason}" + (f" (the first: {examples[reason]})." if reason in examples else ".")
        for reason, count in dropped.items()
    ]


def _announce(report: dict[str, Any], losses: list[str]) -> None:
    kept = ", ".join(f"{count:,} for {name}" for name, count in report["kept"].items())
    say(f"Read {report['read']:,} items, and kept {kept}. Entities: {report['entities']}.")
    free = f"{count:,} have one outside it, " if (count := report["with_free_answer"]) else ""
    say(f"Of those kept, {report['with_answer']:,} have an answer in their passage, {free}and "
        f"{report['shortened']:,} passages were shortened.")  # fmt: skip
    for line in losses:
        say(line)
