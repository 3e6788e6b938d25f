"""`python -m spacy qgen`. Every spaCy command imports this, so it stays light."""

import typer
from spacy.cli import app

from .console import OneLineErrors
from .generate import generate

qgen_cli = typer.Typer(name="qgen", help="Turn text into checked questions.", no_args_is_help=True)
qgen_cli.command("generate", cls=OneLineErrors)(generate)
app.add_typer(qgen_cli)
