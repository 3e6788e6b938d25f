"""`qgen generate`: files in, questions out."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from .options import AskingOptions, EngineOptions, spread


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(EngineOptions, AskingOptions):
    n: Annotated[int | None, Option("-n", "--n", min=1, help="Questions for each document (default 5).")] = (
        None
    )
    kind: Annotated[
        list[str] | None,
        Option(
            help="short (default), choice, true_false, cloze, deep, several of them, or mix for a quiz's."
        ),
    ] = None
    per_answer: Annotated[
        int | None, Option(min=1, help="Questions for each supplied answer (default 1).")
    ] = None
    writer: Annotated[
        str | None,
        Option(help="seq2seq (default: small and fast), chat (better and slower), or a registered name."),
    ] = None
    batch_size: Annotated[
        int | None,
        Option(min=1, help="Documents between two saves of a run (default 32, or 4 for the chat writer)."),
    ] = None

    def settings(self) -> dict[str, Any]:
        return super().settings() | self._given("n", "per_answer")


@spread
def generate(options: GenerateOptions) -> None:
    """Generate checked questions from documents."""
    from ..corpus.run import choose_engine, run
    from .job import Tally, claim_output, format_of, open_documents, order_of

    chosen, tally = format_of(options), Tally()
    engine = choose_engine(options.engine, options.ray_address, options.workers, options.batch_size)
    order = order_of(options, options.settings(), chosen.is_for_people)
    with (
        claim_output(options, chosen, options.paths) as output,
        open_documents(options, chosen, output) as (documents, skipped),
    ):
        run(order, documents, engine, chosen, output, tally.watch)
    if not chosen.has_report:
        tally.say_shortfall()
    tally.say_left_out(skipped)
    tally.exit_on_errors()
