"""Which plan, writer and checks the loop gets for the user's settings."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import cycle, islice

from spacy.tokens import Doc

from ..ask.loop import ask
from ..ask.records import Check, Plan, Source, Steps
from ..ask.search import Search, Searches, check_repeats, defer_weak
from ..ask.settings import Settings
from ..checks.evidence import add_evidence
from ..checks.faithful import KeepUnfaithful, check_faithful
from ..checks.key import check_key
from ..checks.lists import check_lists
from ..checks.own import run_own_check
from ..checks.reading import check_reading
from ..checks.score import check_score
from ..checks.wording import check_wording, mark_down_loose
from ..delex.placeholders import Mention
from ..kinds.catalog import complete_kinds
from ..plan.chosen import ChosenTargets, ranked_spans
from ..plan.stretches import ChosenPassages
from ..plan.supplied import SuppliedAnswers
from ..text.locate import Answer
from ..text.passages import Outline
from ..writers.mixed import MixedWriter

_BATCH = 96  # tasks that are written at a time, unless the writer has a `batch_size`


def source_of(doc: Doc, masked: Sequence[Mention], settings: Settings) -> Source:
    outline = Outline(doc)
    return Source(outline, masked, cache(partial(ranked_spans, doc, outline, settings.target_ranker)))


def plan_for(source: Source, answers: Sequence[Answer], settings: Settings) -> Plan:
    if answers:
        return SuppliedAnswers(source, answers, settings)
    if settings.generator:
        return ChosenTargets(source, settings.kinds, settings.n, settings)
    # Any other writer picks its own answers, but for the kinds that need a suitable span.
    spanned = [kind for kind in settings.kinds if kind.suits]
    share = sum(bool(kind.suits) for kind in islice(cycle(settings.kinds), settings.n))
    first = ChosenTargets(source, spanned, share, settings)
    others = [kind for kind in settings.kinds if not kind.suits]
    return ChosenPassages(source, others, settings, first) if others else first


def steps_for(searches: Searches, settings: Settings) -> Steps:
    cheap: list[Check] = [
        partial(check_faithful, settings),
        partial(check_wording, settings),
        partial(defer_weak, searches),
        add_evidence,
        check_lists,
        partial(check_repeats, searches),
        *([] if settings.generator else [check_key, mark_down_loose]),
    ]
    dear: list[Check] = [
        settings.critic or partial(check_reading, settings),
        partial(check_score, settings.min_score),
        partial(complete_kinds, settings),
        *(partial(run_own_check, check, settings) for check in settings.checks),
        partial(check_score, settings.min_score),  # the steps since may have lowered a score
    ]
    return Steps(cheap, dear)


def run(searches: Searches, settings: Settings, on_questions: Callable[[int], object] | None) -> None:
    """`on_questions` hears how many more of the requested questions are settled."""
    settled = 0

    def report(count: Callable[[Search], int] = lambda search: search.returned) -> None:
        nonlocal settled
        before, settled = settled, sum(map(count, searches.values()))
        if on_questions:
            on_questions(settled - before)

    writer = KeepUnfaithful(settings.writer, settings) if settings.keep_unfaithful else settings.writer
    size = getattr(settings.writer, "batch_size", _BATCH)
    ask(searches, MixedWriter(writer), steps_for(searches, settings), size, report)
    report(lambda search: search.requested)
