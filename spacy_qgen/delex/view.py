"""The value of `doc._.delex`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from ..text.edits import Edited
from .placeholders import Mention, Table


class Delex:
    """A document with placeholders for its entities, and the way back."""

    def __init__(self, doc: Doc, strategy: str, mentions: Iterable[Sequence[Any]]) -> None:
        self.strategy = strategy
        self._doc = doc
        self._source = doc.text
        self._table = Table(self._source, [Mention(*mention) for mention in mentions])

    @cached_property
    def text(self) -> str:
        return Edited(self._source, self._table.edits).text

    @cached_property
    def entities(self) -> dict[str, Span]:
        """Each placeholder's first mention."""
        labels = {entity.start_char: entity.label_ for entity in self._doc.ents}
        spans: dict[str, Span] = {}
        for start, end, placeholder in self._table.edits:
            span = self._doc.char_span(start, end, labels.get(start, ""), alignment_mode="expand")
            if span is not None:
                spans.setdefault(placeholder, span)
        return spans

    def restore(self, text: str) -> str:
        """Replace each known placeholder in `text` with the words it stands for."""
        return self._table.restore(text)
