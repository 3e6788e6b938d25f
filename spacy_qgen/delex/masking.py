"""Delexicalizing one passage for one generator."""

from collections.abc import Sequence

from ..protocols import Generator
from ..text.edits import Edit, Edited
from .placeholders import Mention, Table
from .standins import StandIns


class Masking:
    """A passage as the generator sees it, and the way back for its drafts.

    For the labelled mentions, a trained generator gets its placeholders, and an untuned one stand-ins.
    Either gets stand-ins for whatever else it cannot spell.
    """

    def __init__(
        self,
        passage: str,
        labelled: Sequence[tuple[Mention, str]],
        generator: Generator,
        free_answer: str | None = None,
    ) -> None:
        mentions = [mention for mention, _ in labelled]
        # Spelled as one text, so that "Łódź" has the same stand-in in both.
        both = f"{passage}\n{free_answer}" if free_answer else passage
        self._stand_ins = StandIns(both, generator.spells)
        self._table = Table(passage, mentions if generator.strategy else ())
        if generator.strategy:
            edits = list(self._table.edits)
        else:
            edits = [
                Edit(start, end, self._stand_ins.for_entity(passage[start:end], label))
                for (start, end, _), label in labelled
            ]
        ends = [0, *(mention.end for mention in mentions)]
        starts = [*(mention.start for mention in mentions), len(passage)]
        for start, end in zip(ends, starts, strict=True):
            edits += self._stand_ins.for_unspellable(start, end)
        self.edited = Edited(passage, edits)
        after = len(passage) + 1
        self.free_answer = (
            free_answer and Edited(both, self._stand_ins.for_unspellable(after, len(both))).text[after:]
        )

    def restore(self, draft: str) -> str:
        # Stand-ins first: what a placeholder brings back is the passage's own text, and must stay.
        return self._table.restore(self._stand_ins.restore(draft))
