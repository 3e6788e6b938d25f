"""`qgen evaluate`: test sets in, figures out."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import QGenError
from ..limits import check_count
from ..models.hub import LANGUAGE_MODEL, QA_MODEL
from .console import Force, say

FORMAT = 1
_DECODINGS = ("pipeline", "top", "multi")


def evaluate(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...",
            exists=True,
            help="JSONL or CSV files of pairs, or folders of JSONL.",
        ),
    ],
    pipeline: Annotated[
        str | None, Option(help="A spaCy pipeline's name or folder (default: the untuned one).")
    ] = None,
    decoding: Annotated[
        list[str] | None,
        Option(help="pipeline (default), top (the first drafts) or multi (the paper's choice). Repeatable."),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        Option(exists=True, dir_okay=False, help="Score this file instead: one for each test set."),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Leave out cosine similarity, perplexity and the second NER model.")
    ] = False,
    entities: Annotated[
        str, Option(help="The NER that counts: spacy (en_core_web_sm), hub, or auto.")
    ] = "auto",
    device: Annotated[str, Option(help="cpu, cuda, cuda:N or auto.")] = "auto",
    output: Annotated[
        str | None, Option("-o", "--output", help="A JSON file for the figures and each item's measures.")
    ] = None,
    per_pair: Annotated[
        int, Option(min=1, help="Questions for each pair. Metrics are their mean, and diversity is measured.")
    ] = 1,
    qae: Annotated[
        Path | None,
        Option(
            exists=True, dir_okay=False, help="Measure QAE and R-QAE, with QA models trained on these pairs."
        ),
    ] = None,
    qae_model: Annotated[str, Option(help="The seq2seq checkpoint that those models start from.")] = QA_MODEL,
    force: Force = False,
) -> None:
    """Measure the quality and faithfulness of a pipeline's questions, or of any system's."""
    from ..exporting.output import open_output
    from ..models.process import resolve_device
    from ..research.evaluation.judges import build_judges
    from ..research.evaluation.measures import Item, measure, summarize
    from ..research.evaluation.memory import once_each
    from ..research.evaluation.perplexity import Perplexity
    from ..research.evaluation.qae import Exams, check_answers
    from ..research.evaluation.systems import System
    from ..research.evaluation.tables import listing
    from ..research.training.predictions import read_predictions, read_test_set

    files = _test_sets(paths)
    _check_options(files, pipeline, decoding or [], predictions or [], per_pair, qae)
    decodings = decoding or ["pipeline"]
    resolve_device(device)
    inputs = [*paths, *files, *(predictions or ()), qae, pipeline]
    with nullcontext() if output is None else open_output(output, inputs, force) as out:
        sets = [read_test_set(file) for file in files]
        given = [
            read_predictions(file, pairs, per_pair)
            for file, pairs in zip(predictions or (), sets, strict=False)
        ]
        lessons = read_test_set(qae) if qae else []
        if qae:
            check_answers(qae, lessons, needs_wrong=False)
            for file, pairs in zip(files, sets, strict=True):
                check_answers(file, pairs, needs_wrong=True)
        perplexity = once_each(Perplexity(LANGUAGE_MODEL, device))
        judges, judge_names = build_judges(entities, device, quick, perplexity)
        system = None if given else System(pipeline, entities, device, perplexity, per_pair)
        results: list[dict[str, Any]] = []
        exams = None
        if system and qae:
            say(f"Asking about the {len(lessons):,} pairs of {qae}")
            asked = system.predict(lessons, decodings)
            exams = Exams(lessons, asked, qae_model, device)
            judge_names["qa"] = qae_model
        for place, (file, pairs) in enumerate(zip(files, sets, strict=True)):
            say(f"Evaluating on {file} ({len(pairs):,} pairs)")
            found = system.predict(pairs, decodings) if system else {"given": given[place]}
            owners = [pair for pair in pairs for _ in range(per_pair)]
            for name, texts in found.items():
                items = [
                    Item(pair.text, pair.question, text) for pair, text in zip(owners, texts, strict=True)
                ]
                measures = measure(items, judges, system.rare_words if system else (), per_pair)
                summary = summarize(measures, per_pair) | (exams.score(pairs, name, texts) if exams else {})
                print(f"{file.stem}, {name}\n{listing(summary)}\n", flush=True)
                rows = [
                    {"id": pair.id, "prediction": text, **own}
                    for pair, text, own in zip(owners, texts, measures, strict=True)
                ]
                results.append({"set": file.stem, "decoding": name, "metrics": summary, "items": rows})
        if out:
            json.dump(
                {"format": FORMAT, "judges": judge_names, "per_pair": per_pair, "results": results}, out
            )
    say("Measured with " + ", ".join(judge_names.values()) + ". The intervals are at 95%.")


def _test_sets(paths: list[Path]) -> list[Path]:
    from ..reading.earlier import is_earlier_output

    files: list[Path] = []
    for path in paths:
        inside = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
        if earlier := [file for file in inside if path.is_dir() and is_earlier_output(file)]:
            say(f"Skipped {len(earlier)} earlier output(s) of qgen, such as {earlier[0]}")
        if len(inside) == len(earlier):
            raise QGenError(f"{path}: the folder has no test set that ends in .jsonl.")
        files += (file for file in inside if file not in earlier)
    return files


def _check_options(
    files: list[Path],
    pipeline: str | None,
    decodings: list[str],
    predictions: list[Path],
    per_pair: int,
    qae: Path | None,
) -> None:
    check_count("--per-pair", per_pair)
    if unknown := [name for name in decodings if name not in _DECODINGS]:
        raise QGenError(f"Unknown decoding {unknown[0]!r}: choose from {', '.join(_DECODINGS)}.")
    if predictions and (pipeline or decodings):
        raise QGenError("--predictions goes with neither --pipeline nor --decoding.")
    if predictions and len(predictions) != len(files):
        raise QGenError(f"There are {len(files)} test set(s): give --predictions once for each, in order.")
    if predictions and qae:
        raise QGenError(
            "--qae asks the pipeline about its training pairs, so it does not go with --predictions."
        )
    if per_pair > 1 and "multi" in decodings:
        raise QGenError("--decoding multi chooses one question, so it does not go with --per-pair.")
