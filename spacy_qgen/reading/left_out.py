"""Counting what is not asked about, so that nothing goes missing without a word."""

from collections import Counter
from collections.abc import Iterator, Mapping

from spacy.tokens import Doc

from ..text.asides import UNREADABLE, find_asides
from ..text.sentences import sentences_of
from .clean import CleanText


def count_left_out(clean: CleanText, doc: Doc) -> Counter[str]:
    """What the reader dropped, and the text that stays but gets no question unless answers are supplied."""
    asides = () if doc._.qgen_answers else find_asides(clean.text, sentences_of(doc))
    return clean.left_out + Counter(aside.name for aside in asides if aside.name)


def left_out_lines(counts: Mapping[str, int]) -> Iterator[str]:
    if parts := [f"{name} ({count:,})" for name, count in sorted(counts.items()) if name != UNREADABLE]:
        yield f"Left out: {'; '.join(parts)}."
    if count := counts.get(UNREADABLE):
        yield f"Nothing is asked of {count:,} sentence(s) with a formula or a character that cannot be read."
