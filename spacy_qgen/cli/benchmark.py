"""`qgen benchmark`: speed and quality, beside a baseline on the same passages and cores."""

import json
import platform
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import QGenError
from .console import Force, say


def benchmark(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Documents as for generate, or a data set.")
    ],
    dataset: Annotated[
        str | None, Option(help="squad or pairs: supply its answers, and score against its questions.")
    ] = None,
    n: Annotated[
        int | None, Option("-n", "--n", min=1, help="Choose this many answers in each document (default 3).")
    ] = None,
    sample: Annotated[int, Option(min=1, help="Documents, drawn at random.")] = 16,
    seed: Annotated[int, Option(help="Of the sample.")] = 0,
    preset: Annotated[str | None, Option(help="fast, default or best.")] = None,
    model: Annotated[str | None, Option(help="A checkpoint's name or folder, in place of a preset.")] = None,
    verify: Annotated[bool, Option(help="Run the reader.")] = True,
    entities: Annotated[str, Option(help="spacy (en_core_web_sm), hub, or auto.")] = "auto",
    device: Annotated[str, Option(help="cpu, cuda, cuda:N or auto.")] = "auto",
    baselines: Annotated[
        int, Option(min=0, max=2, help="1 leaves out the baseline with our context, and 0 leaves out both.")
    ] = 2,
    output: Annotated[str | None, Option("-o", "--output", help="A JSON file for the figures.")] = None,
    writer: Annotated[str, Option(help="seq2seq or chat.")] = "seq2seq",
    gguf: Annotated[str | None, Option(help="The chat model as a GGUF file, to time llama.cpp too.")] = None,
    precision: Annotated[
        str | None, Option(help="Of the chat baseline: float32 or bfloat16 (default: the faster one here).")
    ] = None,
    force: Force = False,
) -> None:
    """Time the whole job beside the same models in plain transformers."""
    from ..corpus.order import Order
    from ..exporting.output import open_output
    from ..models.chat_download import CHAT_MODEL
    from ..models.hub import TUNED
    from ..models.process import cpu_threads, resolve_device
    from ..pipeline.load import build_recognizer, with_preset
    from ..reading.finding import find_files
    from ..research.benchmark.cases import read_cases
    from ..research.benchmark.chat_trial import PRECISIONS, chat_systems, run_chat_trial
    from ..research.benchmark.figures import figures_of, table_of
    from ..research.benchmark.trial import BASELINE, OUR_CONTEXT, OURS, run_trial
    from ..research.training.datasets import DATASETS

    if dataset not in (None, *DATASETS):
        raise QGenError(f"Unknown data set {dataset!r}: choose from {', '.join(DATASETS)}.")
    if writer not in ("seq2seq", "chat"):
        raise QGenError(f"Unknown writer {writer!r}: choose from seq2seq, chat.")
    if writer != "chat" and (gguf or precision):
        raise QGenError("--gguf and --precision go with --writer chat.")
    if precision not in (None, *PRECISIONS):
        raise QGenError(f"Unknown precision {precision!r}: choose from {', '.join(PRECISIONS)}.")
    if gguf and not Path(gguf).is_file():
        raise QGenError(f"{gguf}: no such file.")
    if writer == "chat":
        settings = with_preset(preset, {"writer": writer, "model": model or CHAT_MODEL})
        systems, run = (
            chat_systems(bool(baselines), gguf),
            partial(run_chat_trial, gguf=gguf, precision=precision),
        )
    else:
        settings = {"model": TUNED, **with_preset(preset, {"model": model} if model else {})}
        systems, run = [OURS, BASELINE, OUR_CONTEXT][: 1 + baselines], partial(run_trial)
    settings |= {"n": n or 3, "verify": verify, "device": resolve_device(device)}
    order = Order(settings, entities=entities, is_for_people=True)
    with nullcontext() if output is None else open_output(output, [*paths, model, gguf], force) as out:
        files, skipped = find_files(paths, *[Path(output)] if output else [])
        cases = read_cases(files, dataset, sample, seed, has_answers=n is None)
        recognizer = build_recognizer(entities, "cpu")
        for line in skipped:
            say(line)
        trials = []
        for system in systems:
            say(f"Timing {system}")
            trials.append(run(system, order, [case.document for case in cases]))
        figures = figures_of(trials, cases, recognizer)
        setup = {
            **settings,
            "documents": len(cases),
            "threads": cpu_threads(),
            "machine": platform.machine(),
        }
        if out:
            out.write(json.dumps({"format": 1, **setup, "systems": figures}, indent=2) + "\n")
    print("{model}, {documents} documents, {device} with {threads} threads ({machine})\n".format(**setup))
    print(table_of(figures))
