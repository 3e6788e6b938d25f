"""`qgen testset`: documents in, and a test set for a retriever out."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from .console import Force, say
from .options import EngineOptions, InputOptions, Markdown, ModelOptions, spread


@dataclass(frozen=True, kw_only=True)
class RetrievalOptions(InputOptions, ModelOptions, EngineOptions):
    total: Annotated[int, Option("--total", min=1, help="Queries in all.")]
    output: Annotated[str, Option("-o", "--output", help="The folder to write the test set to.")]
    formats: Annotated[
        list[str] | None,
        Option(
            "--format", help="beir, ragas, triplets, or jsonl for qgen review. Repeatable (default: all)."
        ),
    ] = None
    style: Annotated[
        list[str] | None,
        Option(help="question, how_to, keywords or symptom, or with a weight, as in keywords=2. Repeatable."),
    ] = None
    multi_hop: Annotated[float, Option(help="The share of queries that need two passages, from 0 to 1.")] = 0
    unanswerable: Annotated[float, Option(help="The share of queries that have no answer, from 0 to 1.")] = 0
    audience: Annotated[str | None, Option(help='Who is searching, such as "a beginner in a hurry".')] = None
    examples: Annotated[
        list[str] | None, Option("--example", help="A real query, whose manner to imitate. Repeatable.")
    ] = None
    subject: Annotated[
        str | None, Option(help="What the corpus is about, such as a product (default: its commonest name).")
    ] = None
    overlap: Annotated[
        float | None,
        Option(help="The average share of a query's words that may be its chunk's (default 0.68)."),
    ] = None
    chunk_size: Annotated[
        int | None, Option(help="Characters in a chunk (default 1500). If given, longer rows are cut too.")
    ] = None
    neighbours: Annotated[
        int | None, Option(help="How many of the nearest chunks are checked for each query (default 4).")
    ] = None
    writer: Annotated[
        str | None, Option(help="chat (default), or seq2seq: far faster, with plain questions only.")
    ] = None
    preset: Annotated[str | None, Option(help="fast, default or best: the size of the small writer.")] = None
    seed: Annotated[int | None, Option(help="Chooses the chunks to ask about (default 0).")] = None
    code: Annotated[list[str] | None, Option(help="A Python file to import, which registers parts.")] = None
    batch_size: Annotated[
        int | None, Option(min=1, help="Drafts between two saves of a run (default 16).")
    ] = None
    markdown: Markdown = False
    force: Force = False

    def settings(self) -> dict[str, Any]:
        return super().settings() | self._given("writer", "seed")

    def wishes(self) -> dict[str, Any]:
        """What the set is to be like, where the user said."""
        return self._given(
            "multi_hop",
            "unanswerable",
            "audience",
            "examples",
            "subject",
            "overlap",
            "chunk_size",
            "neighbours",
        )


@spread
def testset(options: RetrievalOptions) -> None:
    """Make a test set for a retriever: chunks, realistic queries, and which chunks answer each."""
    from ..corpus.order import Order
    from ..corpus.run import choose_engine
    from ..exporting.output import claim
    from ..pipeline.load import with_preset
    from ..reading.finding import find_files
    from ..reading.sources import read_documents
    from ..retrieval.brief import Brief
    from ..retrieval.making import make
    from ..retrieval.mix import weights_of
    from ..retrieval.query_set import folder_format
    from .job import Tally, check_transcript, transcripts

    settings, code = with_preset(options.preset, options.settings()), options.code or ()
    order = Order(settings, entities=options.entities or "auto", code=code, preset=options.preset)
    styles = weights_of(options.style) if options.style else None
    brief = Brief(options.total, styles, order=order, **options.wishes())
    engine = choose_engine(options.engine, options.ray_address, options.workers, options.batch_size)
    chosen, tally, inputs = folder_format(options.formats), Tally(), [*options.paths, *options.parts(), *code]
    with claim(options.output, chosen.files, inputs, options.force) as output:
        check_transcript(options, inputs, output.files)
        files, skipped = find_files(options.paths, *output.files, *transcripts(options))
        with read_documents(
            files, options.input_format, options.markdown, options.pages, keeps_columns=True
        ) as documents:
            made = make(tally.readable(documents), brief, engine, chosen, output)
    tally.say_left_out(skipped)
    print(made.summary)
    say(f"Wrote {', '.join(chosen.files)} to {output.path}")
    tally.exit_on_errors()
