"""`qgen export`: a saved question set, in another format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from .console import say
from .options import OutputOptions, SetPath, spread

# These endings have several formats.
_HINTS = {
    ".html": "It shows the text and the answers. For students, add --format sheet.",
    ".docx": "It is the student sheet. For the answers, add --format key.",
}


@dataclass(frozen=True, kw_only=True)
class ExportOptions(OutputOptions):
    path: SetPath
    title: Annotated[
        str | None, Option(help="The quiz's title (default: the set's own, or its text's first heading).")
    ] = None
    version: Annotated[
        str | None,
        Option(help="A or B, for sheet and key. B has the questions and options in another order."),
    ] = None
    category: Annotated[str | None, Option(help="Moodle's category (default: the title).")] = None
    accepted: Annotated[
        bool, Option("--accepted", help="Only the questions that were accepted in qgen review.")
    ] = False


@spread
def export(options: ExportOptions) -> None:
    """Write a question set in another format. It loads no model."""
    from ..exporting.output import claim
    from ..exporting.paper import Paper
    from ..sets.opening import read_set
    from .job import format_of

    chosen, paper = format_of(options), Paper(options.title, options.version, options.category)
    with claim(options.output_name, chosen.files, [options.path]) as output:
        quiz = read_set(options.path, options.markdown)
        quiz = quiz.accepted() if options.accepted else quiz
        quiz.write(chosen, output, paper)
    if not output.is_stream:
        hint = "" if options.output_format else _HINTS.get(Path(options.output or "").suffix.lower(), "")
        say(f"Wrote {len(quiz.questions):,} question(s) to {output.path}. {hint}")
