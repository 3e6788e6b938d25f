"""`qgen check`: the full checks, on questions that anyone wrote."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

from ..reading.document import Result
from .console import say
from .options import Options, SetPath, spread


@dataclass(frozen=True, kw_only=True)
class CheckOptions(Options):
    path: SetPath


@spread
def check(options: CheckOptions) -> None:
    """Check questions against their text, and say why any is rejected."""
    from ..corpus.order import Order
    from ..corpus.run import Engine, run
    from ..exporting.formats import FORMATS
    from ..exporting.listing import Counts, write_verdicts
    from ..exporting.output import Output
    from ..kinds.catalog import KINDS
    from ..reading.sets import read_drafts
    from .job import Tally, claim_output, format_of

    listing = replace(FORMATS["text"], write=write_verdicts)
    chosen = listing if (named := format_of(options)) is FORMATS["text"] else named
    order = Order(options.settings(), None, options.entities or "auto", chosen.is_for_people, is_check=True)
    tally, seen = Tally(), []

    def watch(results: Iterable[Result]) -> Iterator[Result]:
        for result in tally.watch(results):
            seen.append(replace(result, text=""))
            yield result

    with (
        claim_output(options, chosen, [options.path]) as output,
        read_drafts(options.path, KINDS, options.markdown) as rows,
    ):
        chosen.check_ids(row.id for row in rows if not row.error)
        run(order, rows, Engine(), chosen, output, watch)
    if not output.is_stream:  # most formats have no place for what was rejected
        listing.save(seen, Output())
    elif chosen is not listing:
        say(reduce(Counts.plus, seen, Counts()))
    tally.exit_on_errors("row")
