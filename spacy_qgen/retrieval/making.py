"""A run: rounds of drafts until the set is full, and then the labels of the chunks near each query."""

from collections.abc import Iterable, Mapping

from ..corpus.run import Engine, say_usage
from ..errors import QGenError
from ..exporting.beir import check_ids
from ..exporting.formats import Format
from ..exporting.output import Output
from ..exporting.paper import PLAIN
from ..models.hub import logger
from ..reading.document import Document
from .brief import Brief
from .chat_maker import ChatMaker
from .chunks import chunks_of
from .collection import Collection
from .estimate import estimate
from .excerpts import LEAST_WORDS
from .jobs import Jobs
from .mix import MULTI_HOP, UNANSWERABLE, default_weights, quotas_of
from .planner import Planner
from .progress import open_progress
from .queries import Query
from .query_set import QuerySet, check_unreviewed, question_set_of
from .selection import Selection
from .summary import listed, summarize
from .workers import crew_of, maker_of

_NOTHING_TO_ASK = (
    f"A query needs a chunk with {LEAST_WORDS} words or more of prose, "
    "and a multi-hop query two that are related."
)


def make(
    documents: Iterable[Document], brief: Brief, engine: Engine, chosen: Format, output: Output
) -> QuerySet:
    """With an `output` that has a path, the set is written there, and a stopped run resumes."""
    check_unreviewed(output)
    brief.order.import_code()  # it may add a language
    chunks = list(chunks_of(documents, brief.chunk_size, brief.language))
    if not chunks:
        raise QGenError("The documents have no text.")
    if (
        not brief.is_by_chat
        and brief.order.settings.get("writer") in (None, "seq2seq")
        and all(each.language != "en" for each in chunks)
    ):
        raise QGenError("The small writer is English-only. For other languages use --writer chat.")
    check_ids(each.id for each in chunks)
    corpus = Collection(chunks, brief.subject)
    maker, quotas = maker_of(corpus, brief), _quotas(corpus, brief)
    if isinstance(maker, ChatMaker) and brief.order.settings.get("endpoint"):
        sent, written = estimate(maker, corpus, brief, quotas)
        logger.warning(
            f"Estimate: the whole run sends about {sent:,} tokens, and gets about {written:,} back."
        )
    selection = Selection(quotas, brief.overlap if brief.is_by_chat else 1, brief.styles is None)
    with open_progress(output.path, corpus, brief) as progress:
        with crew_of(engine, maker, corpus, brief) as crew:
            jobs = Jobs(crew, progress, engine.batch_size)
            try:
                queries = _queries(Planner(corpus, brief.seed, bool(brief.language)), selection, jobs)
            finally:
                say_usage(jobs.usage)
        reasons = [each.reason for _, each in selection.rejected]
        summary = summarize(corpus, queries, selection.quotas, reasons)
        made = QuerySet(chunks, question_set_of(chunks, queries, selection.rejected), summary)
        if queries and output.path:
            made.question_set.write(chosen, output, PLAIN)
    if not queries:  # once the progress is gone, since it holds nothing to go on from
        why = f"Rejected drafts: {listed(summary.rejected)}." if reasons else _NOTHING_TO_ASK
        raise QGenError(f"No query could be made. {why}")
    return made


def _quotas(corpus: Collection, brief: Brief) -> Mapping[str, int]:
    weights = brief.styles or (default_weights(corpus.chunks) if brief.is_by_chat else {"question": 1})
    return quotas_of(brief.total, weights, {MULTI_HOP: brief.multi_hop, UNANSWERABLE: brief.unanswerable})


def _queries(planner: Planner, selection: Selection, jobs: Jobs) -> list[Query]:
    while wanted := selection.wanted:
        # The choosiest styles come last in a mix, and take their chunks first.
        assignments = [each for style in reversed(wanted) for each in planner.take(style, wanted[style])]
        label = f"{len(selection.chosen):,} of {selection.quotas.total():,} queries. Drafting more"
        selection.add(wanted, zip(assignments, jobs.do(assignments, label), strict=True))
    labelled = jobs.do(selection.chosen, "Checking the nearest chunks")
    return [each for each in labelled if isinstance(each, Query)]
