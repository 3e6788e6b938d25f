"""`qgen generate`: files in, questions out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import QGenError
from ..formats.document import Result
from .console import say


def generate(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="Text, Markdown, JSONL or CSV files, folders, or - for stdin."),
    ],
    n: Annotated[
        int | None, Option("-n", "--n", min=1, help="Questions for each document (default 5).")
    ] = None,
    kind: Annotated[
        list[str] | None, Option(help="The kind of question: short, or deep with a commonsense pipeline.")
    ] = None,
    per_answer: Annotated[
        int | None, Option(min=1, help="Questions for each supplied answer (default 1).")
    ] = None,
    verify: Annotated[
        bool | None, Option(help="Drop questions that a reader answers differently (default on).")
    ] = None,
    pipeline: Annotated[
        str | None, Option(help="A spaCy pipeline's name or folder. qgen is added if it has none.")
    ] = None,
    entities: Annotated[str | None, Option(help="spacy (en_core_web_sm), hub, or auto (default).")] = None,
    model: Annotated[str | None, Option(help="A T5, BART or PEGASUS checkpoint's name or folder.")] = None,
    template: Annotated[
        str | None, Option(help="The prompt, with {context}, {answer} or {highlighted}.")
    ] = None,
    device: Annotated[str | None, Option(help="cpu, cuda, cuda:N or auto (default).")] = None,
    seed: Annotated[
        int | None, Option(help="Breaks ties between targets, and varies deep questions (default 0).")
    ] = None,
    input_format: Annotated[
        str | None, Option(help="text, markdown, jsonl or csv (default: by ending).")
    ] = None,
    output_format: Annotated[
        str | None, Option("--format", help="text or jsonl (default: by the output's ending).")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A file to write instead of stdout.")
    ] = None,
) -> None:
    """Generate checked questions from documents."""
    from ..formats.output import choose_writer, open_output
    from ..formats.sources import READERS, find_files, read_documents
    from ..pipeline.load import build, describe, load_named
    from .run import run

    output = None if output == Path("-") else output
    write = choose_writer(output_format, output)
    if input_format not in (None, *READERS):
        raise QGenError(f"Unknown input format {input_format!r}: choose from {', '.join(READERS)}.")
    if pipeline and entities:
        raise QGenError("--entities does not go with --pipeline, which brings its own.")
    files, skipped = find_files(paths, output)
    given: dict[str, object] = {
        "n": n,
        "kind": kind,
        "per_answer": per_answer,
        "verify": verify,
        "seed": seed,
    }
    given |= {"model": model, "template": template, "device": device}
    settings = {name: value for name, value in given.items() if value is not None}
    errors = []

    def results() -> Iterator[Result]:
        documents = read_documents(files, input_format)
        nlp = load_named(pipeline, settings) if pipeline else build(entities or "auto", None, settings)
        for place, result in enumerate(run(nlp, documents)):
            # Held back until the models have worked, so that a failure to get one is the only line.
            if not place and not pipeline:
                say(describe(nlp))
            if result.error:
                errors.append(result.error)
            yield result

    with open_output(output) as out:
        write(results(), out)
    if skipped:
        say(f"Skipped {len(skipped)} file(s) of no known format, such as {skipped[0]}")
    if errors:
        say(f"Error: {len(errors)} document(s) could not be read. The first: {errors[0]}")
        raise Exit(1)
