"""`qgen generate`: files in, questions out."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import QGenError
from ..reading.document import Result
from .console import Force, say


def generate(
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            help="Text, Markdown, PDF, DOCX, PPTX, EPUB, HTML, JSONL, CSV or Parquet files, folders, "
            "or - for stdin.",
        ),
    ],
    n: Annotated[
        int | None, Option("-n", "--n", min=1, help="Questions for each document (default 5).")
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(help="short (default), choice, true_false, cloze or deep. For a mix, name several."),
    ] = None,
    per_answer: Annotated[
        int | None, Option(min=1, help="Questions for each supplied answer (default 1).")
    ] = None,
    verify: Annotated[
        bool | None, Option(help="Drop questions that a check answers differently (default on).")
    ] = None,
    pipeline: Annotated[
        str | None, Option(help="A spaCy pipeline's name or folder. qgen is added if it has none.")
    ] = None,
    entities: Annotated[str | None, Option(help="spacy (en_core_web_sm), hub, or auto (default).")] = None,
    model: Annotated[
        str | None,
        Option(help="The writer's model: a Hub name, a folder, a GGUF file, or an endpoint's name for it."),
    ] = None,
    template: Annotated[
        str | None, Option(help="The prompt, with {context}, {answer} or {highlighted}.")
    ] = None,
    device: Annotated[str | None, Option(help="cpu, cuda, cuda:N or auto (default).")] = None,
    seed: Annotated[
        int | None, Option(help="Breaks ties, places keys and varies statements (default 0).")
    ] = None,
    input_format: Annotated[
        str | None,
        Option(
            help="text, markdown, pdf, docx, pptx, epub, html, jsonl, csv or parquet (default: by ending)."
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        Option(
            "--format",
            help="text, jsonl, parquet, csv, html, moodle, gift, qti, anki, squad, beir or ragas "
            "(default: by the output's ending).",
        ),
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", help="A file to write instead of stdout, or a folder for beir.")
    ] = None,
    min_score: Annotated[
        float | None, Option(help="Drop questions that score less. With the small writer, try 0.85.")
    ] = None,
    preset: Annotated[str | None, Option(help="fast, default or best: the size of the generator.")] = None,
    batch_size: Annotated[
        int | None,
        Option(min=1, help="Documents between two saves of a run (default 32, or 4 for the chat writer)."),
    ] = None,
    engine: Annotated[str, Option(help="local, or ray for Ray Data.")] = "local",
    ray_address: Annotated[
        str | None, Option(help="A Ray cluster's HOST:PORT (default: start Ray here).")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="Ray workers (default: one for each GPU, or else each core).")
    ] = None,
    writer: Annotated[
        str | None,
        Option(help="seq2seq (default: small and fast), chat (better and slower), or a registered name."),
    ] = None,
    endpoint: Annotated[
        str | None, Option(help="An OpenAI-compatible base URL for the chat writer. The text is sent there.")
    ] = None,
    strategy: Annotated[
        str | None,
        Option(help="name or multiple hide the names that NER finds from the model (default none)."),
    ] = None,
    prompts: Annotated[str | None, Option(help="A folder of prompt files for the chat writer.")] = None,
    transcript: Annotated[
        str | None, Option(help="A JSONL file that keeps the chat writer's prompts and replies, for reuse.")
    ] = None,
    check: Annotated[list[str] | None, Option(help="The registered name of a check of your own.")] = None,
    code: Annotated[list[str] | None, Option(help="A Python file to import, which registers parts.")] = None,
    markdown: Annotated[
        bool, Option("--markdown", help="Read the text of rows, and plain text, as Markdown.")
    ] = False,
    force: Force = False,
) -> None:
    """Generate checked questions from documents."""
    from ..corpus.order import Order
    from ..corpus.run import choose_engine, run
    from ..exporting.formats import choose_format
    from ..exporting.output import claim
    from ..pipeline.load import with_preset
    from ..reading.finding import find_files
    from ..reading.left_out import left_out_lines
    from ..reading.sources import read_documents

    output = None if output == "-" else output
    chosen = choose_format(output_format, None if output is None else Path(output))
    if not 0 <= (min_score or 0) <= 1:  # spaCy would refuse "nan" with a traceback
        raise QGenError(f"--min-score must be from 0 to 1, not {min_score}.")
    if pipeline and entities:
        raise QGenError("--entities does not go with --pipeline, which brings its own.")
    how = choose_engine(engine, ray_address, workers, batch_size)
    given: dict[str, object] = {
        "n": n,
        "kind": kind,
        "per_answer": per_answer,
        "verify": verify,
        "min_score": min_score,
        "seed": seed,
    }
    given |= {"model": model, "template": template, "device": device, "writer": writer, "endpoint": endpoint}
    given |= {"strategy": strategy, "prompts": prompts, "transcript": transcript, "checks": check or None}
    settings = {name: value for name, value in given.items() if value is not None}
    order = Order(
        with_preset(preset, settings), pipeline, entities or "auto", chosen.is_for_people, code or ()
    )
    counts: Counter[str] = Counter()
    first: dict[str, str] = {}
    left_out: Counter[str] = Counter()

    def watch(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            left_out.update(result.left_out)
            if result.error or result.report.reason:
                fault = "error" if result.error else "shortfall"
                counts[fault] += 1
                first.setdefault(fault, result.error or f"{result.id}: {result.report.reason}")
            yield result

    parts = [os.path.expanduser(each) for each in (pipeline, model, prompts, *(code or ())) if each]
    saved = [Path(transcript).expanduser()] if transcript else []
    with claim(output, chosen.files, [*paths, *parts], force) as claimed:
        for each in saved:
            _check_transcript(each, [*paths, *parts], claimed.files)
        files, skipped = find_files(paths, *claimed.files, *saved)
        with read_documents(files, input_format, markdown) as documents:
            chosen.check_ids(document.id for document in documents if not document.error)
            run(order, documents, how, chosen, claimed, watch)
    if counts["shortfall"] and not chosen.has_report:
        count, example = counts["shortfall"], first["shortfall"]
        say(f"{count} document(s) got fewer questions than requested. The first: {example}")
    for line in (*left_out_lines(left_out), *skipped):
        say(line)
    if counts["error"]:
        say(f"Error: {counts['error']} document(s) could not be read. The first: {first['error']}")
        raise Exit(1)


def _check_transcript(file: Path, inputs: list[str], outputs: Iterable[Path]) -> None:
    """The chat writer would open it only at its first prompt. It is added to, so --force does not apply."""
    from ..exporting.locking import writing
    from ..exporting.output import check_apart

    if os.path.realpath(file) in map(os.path.realpath, outputs):
        raise QGenError(f"{file} is both transcript and output: choose another file for one.")
    check_apart(file, inputs)
    with writing(file), file.open("r+b") if file.exists() else TemporaryFile(dir=file.parent) as stream:
        start = stream.read(100).lstrip() if file.is_file() else b""
        if start and not start.startswith(b'{"format": 1, "model"'):
            raise QGenError(f"{file}: this is no transcript. Name another file.")
