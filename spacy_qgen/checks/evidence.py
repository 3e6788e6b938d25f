"""The step that finds the sentences which support each key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Item, Verdict
from ..text.compare import roots
from ..text.formulas import whole_formula
from ..text.locate import find
from ..text.passages import Span

_MOST_SENTENCES = 3
_LEAST_GAIN = 2  # of a further sentence: a word of the key, or two of the question


def add_evidence(items: Sequence[Item]) -> Iterator[Verdict]:
    """A key that was chosen in the text is supported where it stands. Any other must be looked for."""
    for item in items:
        outline, target = item.task.source.outline, item.task.target
        if item.answer_span or not item.answer:
            spans = outline.spans(*item.answer_span or (target.start, target.end))
            item = replace(item, evidence=tuple(spans))
        else:
            item = _quoting(replace(item, evidence=_search(item)))
        yield item if item.task.kind.is_quoted else _with_leads(item)


def _with_leads(item: Item) -> Item:
    """A list item says little without what it stands under, and a cell without the start of its row."""
    outline, starts = item.task.source.outline, [start for start, _ in item.evidence]
    rows = (outline.spans(*row[0].span)[0] for start in starts if (row := outline.layout.cells(start)))
    leads = (lead for start in starts for lead in outline.leads(start))
    return replace(item, evidence=tuple(sorted({*item.evidence, *rows, *leads})))


def _search(item: Item) -> tuple[Span, ...]:
    """The fewest sentences that have the key's words and then the question's. The writer's own win a tie."""
    outline = item.task.source.outline
    words = {span: roots(outline.text[slice(*span)], item.lang) for span in item.task.sentences}
    cited = {span for each in item.evidence for span in outline.spans(*each)}
    key, asked = own_roots(item), roots(item.text, item.lang)
    found: list[Span] = []

    def gain(span: Span) -> float:
        return 2 * len(key & words[span]) + len(asked & words[span]) + 0.9 * (span in cited)

    while left := [span for span in words if span not in found]:
        best = max(left, key=gain)
        if found and (gain(best) < _LEAST_GAIN or len(found) == _MOST_SENTENCES):
            break
        found.append(best)
        key, asked = key - words[best], asked - words[best]
    first, order = min(found), list(words)
    if first != order[0] and item.lang.outside_reference(outline.text[slice(*first)][:40]):
        found.append(order[order.index(first) - 1])  # it says what "they" are
    return tuple(sorted(found))


def _quoting(item: Item) -> Item:
    """With the key's offsets, and in the text's spelling, if the evidence has it word for word."""
    text = item.task.source.outline.text
    for start, end in () if item.task.is_supplied else item.evidence:
        if span := find(text[start:end], item.answer or ""):
            span = whole_formula(text, start + span[0], start + span[1])
            # A writer may copy a cell with its column's heading.
            cells = item.task.source.outline.layout.cells(span[0])
            span = next((c.span for c in cells if text[slice(*span)] == f"{c.name}: {c.value}"), span)
            return replace(item, answer=text[slice(*span)], answer_span=span)
    return item


def own_roots(item: Item) -> frozenset[str]:
    """What the key adds to the question."""
    key = roots(item.answer or "", item.lang)
    return key - roots(item.text, item.lang) or key
