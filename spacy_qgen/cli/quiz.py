"""`qgen quiz`: one quiz for a class, printed and saved."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from .options import AskingOptions, spread

_TOTAL = 10


@dataclass(frozen=True, kw_only=True)
class QuizOptions(AskingOptions):
    n: Annotated[
        int | None,
        Option(
            "-n", "--n", min=1, help=f"Questions in all (default {_TOTAL}, or one for each topic if more)."
        ),
    ] = None
    kind: Annotated[
        list[str] | None,
        Option(help="mix (default), or one or more of short, choice, true_false, cloze and deep."),
    ] = None
    force: Annotated[
        bool, Option("--force", help="Let -o replace a question set, or a file of yours in an input folder.")
    ] = False

    def settings(self) -> dict[str, Any]:
        topics = {" ".join(each.split()) for each in self.topics or ()} - {""}
        total = self.n or max(_TOTAL, len(topics))
        return {"writer": "chat", "kind": "mix", "total": total} | super().settings()


@spread
def quiz(options: QuizOptions) -> None:
    """Make one quiz from your documents, print it, and save its questions."""
    from ..corpus.run import run_quiz
    from .handout import Handout
    from .job import Tally, claim_output, format_of, open_documents, order_of

    chosen, tally = format_of(options), Tally()
    order = order_of(options, options.settings(), is_for_people=True)
    with claim_output(options, chosen, options.paths) as output:
        handout = Handout(options.paths, chosen, output)
        handout.check()
        with open_documents(options, chosen, output) as (documents, skipped):
            for_people, for_programs = run_quiz(order, documents)
        for result in for_people:
            tally.add(result)
        tally.say_left_out(skipped)
        handout.deliver(for_people, for_programs)
    tally.exit_on_errors()
