"""Holding a reference answer against its evidence, and a multi-hop query against each passage alone."""

from collections.abc import Sequence
from dataclasses import replace

from .collection import Collection
from .judge import Judge
from .queries import Fact, Outcome, Query

_HOLDS = 0.9  # under that, half of the references are wrong
_OTHER_CHARS = 700


def check_references(corpus: Collection, judge: Judge, queries: Sequence[Query]) -> list[Outcome]:
    """Evidence that does not bear its sentence out alone takes in the lines around it."""
    facts = list(dict.fromkeys(fact for query in queries for fact in query.facts))
    checked = dict(zip(facts, _support(corpus, judge, facts), strict=True))
    weak = [fact for fact in facts if checked[fact][1] < _HOLDS and _widened(corpus, fact) != fact]
    checked.update(zip(weak, _support(corpus, judge, [_widened(corpus, each) for each in weak]), strict=True))
    outcomes: list[Outcome] = []
    for query in queries:
        own = [checked[fact] for fact in query.facts]
        if (score := min((chance for _, chance in own), default=query.score)) < _HOLDS:
            outcomes.append(query.rejected("unsupported", "the text does not bear out the reference answer"))
        else:
            outcomes.append(replace(query, facts=tuple(fact for fact, _ in own), score=round(score, 3)))
    return outcomes


def _support(corpus: Collection, judge: Judge, facts: Sequence[Fact]) -> list[tuple[Fact, float]]:
    chances = judge.supports(
        [(corpus.excerpt(each.place, each.evidence).titled, each.text) for each in facts]
    )
    return list(zip(facts, chances, strict=True))


def _widened(corpus: Collection, fact: Fact) -> Fact:
    """With the lines beside each, which say what it speaks of, or show it."""
    lines = corpus.lines(fact.place)
    near = (own for at in map(lines.index, fact.evidence) for own in lines[max(at - 1, 0) : at + 2])
    return fact._replace(evidence=tuple(sorted(set(near))))


def check_hops(corpus: Collection, judge: Judge, queries: Sequence[Query]) -> list[Outcome]:
    """Each of two passages must have a fact that the other lacks."""
    return [
        each.rejected("one_passage", "one of the two has both facts")
        if len(each.facts) > 1 and _needs_one(corpus, judge, each)
        else each
        for each in queries
    ]


def _needs_one(corpus: Collection, judge: Judge, query: Query) -> bool:
    sides = zip(query.facts, reversed(query.facts), strict=True)
    pairs = [
        (corpus.excerpt_about(other.place, own.text, _OTHER_CHARS).titled, own.text) for own, other in sides
    ]
    return max(judge.supports(pairs)) >= _HOLDS
