"""Which plan, writer and checks the loop gets for the user's settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from spacy.tokens import Doc

from ..ask.ledger import Ledger
from ..ask.loop import ask
from ..ask.records import Check, Source, Steps
from ..ask.search import Search, Searches, check_repeats, defer_weak
from ..ask.settings import Settings
from ..checks.evidence import add_evidence
from ..checks.explanation import check_explanations
from ..checks.faithful import KeepUnfaithful, check_faithful
from ..checks.key import check_copied, check_key
from ..checks.language import check_language
from ..checks.lists import check_lists
from ..checks.own import run_own_check
from ..checks.reading import check_reading
from ..checks.score import check_score
from ..checks.support import check_evidence, check_support
from ..checks.wording import check_wording
from ..delex.placeholders import Mention
from ..extensions import stored
from ..kinds.catalog import complete_kinds
from ..plan.chosen import ChosenTargets, ranked_spans
from ..plan.ideas import ideas_of
from ..plan.main_ideas import MainIdeas
from ..plan.shares import shares_of
from ..plan.supplied import SuppliedAnswers
from ..protocols import TargetRanker
from ..text.locate import Answer
from ..text.passages import Outline
from ..writers.mixed import MixedWriter

_BATCH = 96  # tasks that are written at a time, unless the writer has a `batch_size`


def source_of(
    doc: Doc, masked: Sequence[Mention], ranker: TargetRanker, outline: Outline | None = None
) -> Source:
    outline = outline or Outline(doc)
    bold = [(start, end) for start, end in stored(doc, "bold", ())]
    return Source(outline, masked, cache(partial(ranked_spans, doc, outline, ranker)), bold)


def searches_for(answers: Mapping[Source, Sequence[Answer]], settings: Settings) -> Searches:
    """For each document, with the answers that were supplied for it."""
    own = dict.fromkeys(answers, settings)
    if settings.total and (unsupplied := [source for source in answers if not answers[source]]):
        own.update(zip(unsupplied, shares_of(unsupplied, settings, settings.total), strict=True))
    is_strict = settings.picks_answers
    shared = Ledger(is_strict) if settings.total else None
    return {
        source: _search(source, answers[source], own[source], shared or Ledger(is_strict))
        for source in answers
    }


def _search(source: Source, answers: Sequence[Answer], settings: Settings, ledger: Ledger) -> Search:
    settings = settings.for_language(source.outline.lang)
    if answers:
        return Search(source, SuppliedAnswers(source, answers, settings), ledger)
    # A document with no share of a quiz has no ideas to miss.
    has_ideas = settings.topics or (settings.n and settings.picks_answers)
    ideas = ideas_of(source, settings.topics) if has_ideas else []
    plan = (MainIdeas if settings.picks_answers else ChosenTargets)(source, ideas, settings)
    return Search(source, plan, ledger, ideas, settings.kinds)


def steps_for(searches: Searches, settings: Settings) -> Steps:
    is_verified = settings.verifier is not None
    cheap: list[Check] = [
        check_language,
        partial(check_faithful, settings),
        check_wording,
        partial(defer_weak, searches),
        add_evidence,
        check_lists,
        partial(check_repeats, searches),
        *([partial(check_key, is_verified)] if settings.picks_answers or is_verified else []),
        *([check_copied] if settings.writes_pairs else []),
    ]
    verify = check_support if settings.verifies_passages else check_evidence
    dear: list[Check] = [
        partial(verify, settings.verifier) if settings.verifier else partial(check_reading, settings),
        *([settings.critic] if settings.critic else []),
        partial(check_score, settings.min_score),
        partial(complete_kinds, settings),
        *([partial(check_explanations, settings)] if settings.guesser else []),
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
    for lang in dict.fromkeys(source.outline.lang for source in searches):
        own = {source: search for source, search in searches.items() if source.outline.lang is lang}
        ask(own, MixedWriter(writer), steps_for(own, settings.for_language(lang)), size, report)
    report(lambda search: search.requested)
