"""`python -m spacy qgen`. Every spaCy command imports this, so it stays light."""

import typer
from spacy.cli import app

from .benchmark import benchmark
from .check import check
from .console import OneLineErrors
from .evaluate import evaluate
from .export import export
from .generate import generate
from .prepare import prepare
from .quiz import quiz
from .review import review
from .testset import testset

qgen_cli = typer.Typer(name="qgen", help="Turn text into checked questions.", no_args_is_help=True)
qgen_cli.command("quiz", cls=OneLineErrors)(quiz)
qgen_cli.command("testset", cls=OneLineErrors)(testset)
qgen_cli.command("generate", cls=OneLineErrors)(generate)
qgen_cli.command("check", cls=OneLineErrors)(check)
qgen_cli.command("review", cls=OneLineErrors)(review)
qgen_cli.command("export", cls=OneLineErrors)(export)
qgen_cli.command("prepare", cls=OneLineErrors)(prepare)
qgen_cli.command("evaluate", cls=OneLineErrors)(evaluate)
qgen_cli.command("benchmark", cls=OneLineErrors)(benchmark)
app.add_typer(qgen_cli)
