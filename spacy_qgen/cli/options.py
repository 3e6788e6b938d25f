"""The options that several commands share, and the settings that they stand for."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import QGenError
from .console import Force

Markdown = Annotated[bool, Option("--markdown", help="Read the text of rows, and plain text, as Markdown.")]
SetPath = Annotated[
    str, Argument(metavar="SET", help="Texts with their questions, as JSONL, JSON or CSV, or - for stdin.")
]


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    output: Annotated[
        str | None,
        Option("-o", "--output", help="A file to write the questions to, or a folder for beir and handouts."),
    ] = None
    output_format: Annotated[
        str | None,
        Option(
            "--format",
            help="text, jsonl, parquet, csv, html, sheet, key, handouts, moodle, gift, qti, anki, squad, "
            "beir, ragas or triplets (default: by the output's ending).",
        ),
    ] = None
    markdown: Markdown = False

    @property
    def output_name(self) -> str | None:
        return None if self.output == "-" else self.output


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    min_score: Annotated[float | None, Option(help="Drop questions that score less, from 0 to 1.")] = None
    model: Annotated[
        str | None,
        Option(help="The model: a Hub name, a folder, a GGUF file, or an endpoint's name for it."),
    ] = None
    endpoint: Annotated[
        str | None, Option(help="An OpenAI-compatible base URL for the chat model. The text is sent there.")
    ] = None
    device: Annotated[str | None, Option(help="cpu, cuda, cuda:N or auto (default).")] = None
    strategy: Annotated[
        str | None,
        Option(help="name or multiple hide the names that NER finds from the model (default none)."),
    ] = None
    prompts: Annotated[str | None, Option(help="A folder of prompt files for the chat model.")] = None
    transcript: Annotated[
        str | None, Option(help="A JSONL file that keeps the chat model's prompts and replies, for reuse.")
    ] = None
    entailment: Annotated[
        str | None,
        Option(help="What verifies keys: an NLI model's name or folder, chat, or auto (default)."),
    ] = None
    entities: Annotated[str | None, Option(help="spacy (en_core_web_sm), hub, or auto (default).")] = None
    language: Annotated[
        str | None, Option(help="The documents' language, such as es or de (default: told from each text).")
    ] = None

    def __post_init__(self) -> None:
        if not 0 <= (self.min_score or 0) <= 1:  # spaCy would refuse "nan" with a traceback
            raise QGenError(f"--min-score must be from 0 to 1, not {self.min_score}.")

    def settings(self) -> dict[str, Any]:
        """The component's, where the user gave them."""
        return self._given(
            "min_score",
            "model",
            "entailment",
            "endpoint",
            "device",
            "strategy",
            "prompts",
            "transcript",
            "language",
        )

    def parts(self) -> list[str]:
        """The files and folders that the run is made of, which no output may replace."""
        return [os.path.expanduser(each) for each in (self.model, self.entailment, self.prompts) if each]

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in (None, [])}


@dataclass(frozen=True, kw_only=True)
class Options(OutputOptions, ModelOptions):
    """Of each command that runs a model over the user's texts, and writes what comes of it."""

    force: Force = False


@dataclass(frozen=True, kw_only=True)
class WriterOptions(ModelOptions):
    writer: Annotated[
        str | None, Option(help="chat (default), seq2seq (faster and weaker), or a registered name.")
    ] = None
    level: Annotated[str | None, Option(help='Who the questions are for, such as "grade 7".')] = None
    seed: Annotated[
        int | None, Option(help="Breaks ties, places keys and varies statements (default 0).")
    ] = None
    verify: Annotated[
        bool | None, Option(help="Drop questions that a check answers differently (default on).")
    ] = None
    preset: Annotated[str | None, Option(help="fast, default or best: the size of the small writer.")] = None
    template: Annotated[
        str | None, Option(help="The small writer's prompt, with {context}, {answer} or {highlighted}.")
    ] = None
    pipeline: Annotated[
        str | None, Option(help="A spaCy pipeline's name or folder. qgen is added if it has none.")
    ] = None
    checks: Annotated[
        list[str] | None, Option("--check", help="The registered name of a check of your own.")
    ] = None
    code: Annotated[list[str] | None, Option(help="A Python file to import, which registers parts.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pipeline and self.entities:
            raise QGenError("--entities does not go with --pipeline, which brings its own.")

    def settings(self) -> dict[str, Any]:
        own = self._given("writer", "level", "seed", "verify", "template", "checks")
        return super().settings() | own

    def parts(self) -> list[str]:
        return super().parts() + [
            os.path.expanduser(each) for each in (self.pipeline, *(self.code or ())) if each
        ]


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            help="Text, Markdown, PDF, DOCX, PPTX, EPUB, HTML, JSONL, CSV or Parquet files, folders, "
            "or - for stdin.",
        ),
    ]
    pages: Annotated[str | None, Option(help="The pages or slides to read, such as 3-7.")] = None
    input_format: Annotated[
        str | None,
        Option(
            help="text, markdown, pdf, docx, pptx, epub, html, jsonl, csv or parquet (default: by ending)."
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class EngineOptions:
    engine: Annotated[str, Option(help="local, or ray for several workers.")] = "local"
    ray_address: Annotated[
        str | None, Option(help="A Ray cluster's HOST:PORT (default: start Ray here).")
    ] = None
    workers: Annotated[
        int | None, Option(min=1, help="Ray workers (default: one for each GPU, or else each core).")
    ] = None


@dataclass(frozen=True, kw_only=True)
class AskingOptions(InputOptions, Options, WriterOptions):
    """Of each command that writes questions. It declares `n` and `kind`, with its own help."""

    n: int | None = None
    kind: list[str] | None = None
    topics: Annotated[
        list[str] | None, Option("--topic", help="Something to ask about, such as a term. Repeatable.")
    ] = None

    def settings(self) -> dict[str, Any]:
        return super().settings() | self._given("kind", "topics")


def spread(command: Callable[[Any], None]) -> Callable[..., None]:
    """For Typer, which wants a parameter for each option: the fields of the command's one argument."""
    options = inspect.get_annotations(command)["options"]
    fields = inspect.signature(options).parameters
    # The command's own options come first in its help.
    names = dict.fromkeys(name for each in options.__mro__ for name in inspect.get_annotations(each))

    def call(**given: Any) -> None:
        command(options(**given))

    call.__doc__ = command.__doc__
    call.__signature__ = inspect.Signature([fields[name] for name in names])  # type: ignore[attr-defined]
    return call
